// --msvc-compat builds a project as Visual Studio saved it.
//
// RUN: { printf '\xff\xfe'; iconv -t UTF-16LE targetver.txt; } > Project/targetver.h
// RUN: $hcc --msvc-compat -std=c++amp -cpu -march=x86-64 -Wall -Werror -DUNICODE -D_WIN32 -I Project \
// RUN:   -MMD Project/main.cpp -o program
// RUN: grep Common/Timer.h program.d
// RUN: echo 'xy' | ./program 'zwölf' 2> errors | FileCheck --match-full-lines "$source"
// RUN: diff errors <(printf 'wide\nnarrow\n')
// CHECK: argument zwölf
// CHECK-NEXT: narrow 8589934592 wide
// CHECK-NEXT: wide narrow 7 é
// CHECK-NEXT: checked 3
// CHECK-NEXT: Press Enter to continue . . .
// CHECK-NEXT: at exit
//
// RUN: $hcc --msvc-compat -MM -D_WIN32 -I Project Project/main.cpp | grep Project/stdafx.h
// RUN: $hcc --msvc-compat -Werror -c c.c
// RUN: $hcc --msvc-compat -std=c++11 -Wall -Wextra -Werror -DNOMINMAX plain.cpp c.o -o plain
// RUN: ./plain
// RUN: not --crash ./plain overflow 2>&1 | grep 'buffer given to strcpy_s is too small'

//--- targetver.txt
#pragma once
#include <SDKDDKVer.h>
struct included_once {};

//--- Project/stdafx.h
#pragma once
#include "targetver.h"
#include "TargetVer.h"
#include <tchar.h>

//--- Project/Math.h
#error "The system's math.h has the exact name."

//--- Common/Timer.h
#pragma once
inline double seconds() {
  LARGE_INTEGER count, frequency;
  QueryPerformanceCounter(&count);
  QueryPerformanceFrequency(&frequency);
  return double(count.QuadPart) / frequency.QuadPart;
}

//--- Data/Input.txt
seven 7

//--- Project/main.cpp
#include "StdAfx.h"
#include <AMP.h>
#include <math.h>
#include <conio.h>
#include <io.h>
#include <malloc.h>
#include <fstream>
#include <valarray>
#include "..\common\timer.h"
#pragma comment(lib, "winmm.lib")
#pragma warning(disable : 4996)
#pragma region declarations
using namespace concurrency;
using namespace std;

#if _MSC_VER < 1800 || !defined(_WIN32)
#error
#endif
static_assert(sizeof(DWORD) == 4 && sizeof(LONG) == 4 && sizeof(HRESULT) == 4 && sizeof(__int64) == 8, "");
static_assert(FAILED(E_FAIL) && SUCCEEDED(S_OK) && sizeof(_TCHAR) == sizeof(wchar_t), "");

struct __declspec(align(32)) aligned {
  __forceinline int aligned::get() const { return 3; }
  __declspec(property(get = get)) int value;
};

template <int Size, class T> __declspec(dllexport) void __cdecl clamp(array_view<T> values) {
  parallel_for_each(values.extent.tile<Size>(), [=](tiled_index<Size> t) restrict(amp) {
    values[t.global] = max(min(values[t.global], 5u), 2);
  });
}

template <class T> struct base { T inherited = 4; };
template <class T> struct derived : base<T> {
  T first(vector<T>& all) {
    vector<T>::iterator start = all.begin();
    return *start + inherited;
  }
  void never_used() { undeclared(); }
};

struct failure : public exception {
  failure() : exception("derived") {}
  const char* what() const override { return exception::what(); }
};
struct last_words { ~last_words() { wcout << L"at exit" << endl; } } speaker;
#pragma endregion

template <class T, int N> int fill(int value, array_view<T, N>& view, string& name = string()) {
  parallel_for_each(view.extent, [=](index<N> i) restrict(amp) { view[i] = value; });
  return name.size();
}
struct holder { explicit holder(vector<int>& all) : size(all.size()) {} int size; };
int kind(string&) { return 1; }
int kind(const string&) { return 2; }

void check_temporaries() {
  array_view<int, 2> view(2, 2);
  assert(fill(1, array_view<int, 2>(view)) == 0 && fill(2, view[1].section(1, 1), string("ab")) == 2);
  auto& row = view[1];
  string& text = string("kept");
  holder three(vector<int>(3));
  assert(row[0] == 1 && row[1] == 2 && text == "kept" && three.size == 3 && kind(string()) == 2);
}

void check_language() {
  vector<int> values = {0, 3, 9, 4};
  clamp<2>(array_view<int>(4, values));
  int total = 0;
  for each (int value in values) total += unsigned int(value);
  assert(total == 14, "the second argument is ignored");
  assert(derived<int>().first(values) == 6 && aligned().value == 3 && alignof(aligned) == 32);
  int max = 1;
  max = max(max, 2.5);
  assert(max == 2 && std::min(1, 2) == 1 && numeric_limits<short>::max() == 32767);
  assert(valarray<int>({1, 2}).max() == 2 && __min(1, 2) == 1 && std::sqrtf(4) == 2);

  string texts;
  try { throw std::exception(string("plain").c_str()); } catch (std::exception e) { texts += e.what(); }
  try { throw failure(); } catch (const exception& e) { texts += e.what(); }
  assert(texts == "plainderived");
}

void check_library() {
  assert(concurrency::accelerator::get_all()[0].device_path != L"cpu" && accelerator::get_all().back().device_path == L"cpu");
  const double start = seconds();
  const DWORD ticks = GetTickCount();
  Sleep(20);
  assert(seconds() - start >= 0.02 && GetTickCount() - ticks >= 19 && GetCurrentThreadId() != 0);

  volatile long count = 0;
  critical_section lock;
  parallel_for(0, 100, [&](int) {
    critical_section::scoped_lock held(lock);
    InterlockedIncrement(&count);
  });
  assert(InterlockedExchange(&count, 1) == 100 && InterlockedDecrement(&count) == 0);

  FILE* file = nullptr;
  char word[8];
  int number = 0;
  assert(fopen_s(&file, "absent", "r") == ENOENT && _wfopen_s(&file, L"data\\input.TXT", L"r") == 0);
  assert(fscanf_s(file, "%s %d", word, _countof(word), &number) == 2 && number == 7);
  ofstream("DATA\\output.txt") << word;
  assert(_access("Data/output.txt", 0) == 0);

  TCHAR path[MAX_PATH], text[16];
  assert(GetModuleFileName(NULL, path, MAX_PATH) > 0 && _tcscmp(_tcsrchr(path, '\\'), _T("\\program")) == 0);
  assert(swprintf_s(text, L"%s %S", L"a", "b") == 3 && wstring(text) == L"a b");
  assert(sprintf_s(word, "%I64d,2", 1LL) == 3 && strncpy_s(word, 3, "x,yz", _TRUNCATE) == STRUNCATE);
  char* state = nullptr;
  assert(_stricmp(strtok_s(word, ",", &state), "X") == 0);

  int* const numbers = static_cast<int*>(_aligned_malloc(8, 256));
  ZeroMemory(numbers, 8);
  assert(reinterpret_cast<size_t>(numbers) % 256 == 0 && memcpy_s(numbers, 8, &number, 4) == 0);
  array_view<int> view(2);
  concurrency::copy(numbers, numbers + 2, view);
  int copied[2] = {1, 1};
  concurrency::copy(view, stdext::make_checked_array_iterator(copied, 2));
  assert(copied[0] == 7 && copied[1] == 0 && *tr1::make_shared<int>(1) == 1);
  _aligned_free(numbers);
  assert(_kbhit() && _getch() == 'x');
}

int _tmain(int argc, _TCHAR* argv[]) {
  check_language();
  check_library();
  check_temporaries();
  wcout << L"argument " << argv[argc - 1] << endl;
  cout << "narrow ";
  printf("%I64d %ws\n", 1LL << 33, L"wide");
  _tprintf(_T("%s %hs %d %c\n"), wstring(L"wide"), "narrow", 7, L'é');
  printf_s("checked %d\n", 3);
  wcerr << L"wide\n";
  cerr << "narrow\n";
  system("PAUSE");
}

//--- c.c
#include <stdio.h>
unsigned __int32 from_c(void) { return EOF + 1; }

//--- plain.cpp
#include <Windows.h>
#ifdef min
#error
#endif
extern "C" unsigned from_c();
void main(int argc, char* argv[]) {
  char small[4];
  if (argc > 1)
    strcpy_s(small, argv[1]);
  if ([] { return from_c(); }() == 0)
    return;
  exit(1);
}
