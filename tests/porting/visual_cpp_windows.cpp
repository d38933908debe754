// What --msvc-compat has of Windows beyond the basics, and how calls of Direct3D fail.
//
// RUN: $hcc --msvc-compat -Wall -Wextra -Werror -c timer.c
// RUN: $hcc --msvc-compat -std=c++11 -Wall -Wextra -Werror windows.cpp timer.o -o windows
// RUN: ./windows 2> errors
// RUN: diff errors <(printf 'Title: zwölf\nError: sure?\n')
// RUN: $hcc --msvc-compat -std=c++amp -Wall -Wextra -Werror direct3d.cpp -o direct3d
// RUN: not --crash ./direct3d 2>&1 | FileCheck "$source"
// CHECK: hcamp: get_device needs Direct3D, which Linux does not have.
// CHECK-NEXT: hcamp: D3D11CreateDevice needs Direct3D
// CHECK-NEXT: hcamp: CreateBuffer needs Direct3D

//--- timer.c
#include <windows.h>
DWORD nap(_In_range_(0, 100) DWORD length) {
  const DWORD start = GetTickCount();
  Sleep(length);
  return GetTickCount() - start;
}

//--- windows.cpp
// These names were free on Windows.
typedef unsigned long ulong;
float random() { return 0.5f; }
const double gamma = 1.4;

#include <atlconv.h>
#include <cassert>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <hash_map>
#include <windows.h>
using namespace std;

extern "C" DWORD nap(DWORD length);

namespace library { class exception : public std::exception {}; }
void report(const char* exception) { assert(exception != nullptr); }

_Success_(return != 0) _Check_return_ int copy_first(_In_reads_(count) const int* in, __in int count,
                                                     __out _Out_writes_opt_(1) int* out) {
  return *out = in[count - 1];
}

template <class Stream> string word_in(Stream&& file) {
  string word;
  file >> word;
  return word;
}

void check_files() {
  const wstring name = L"Zwölf.txt";
  ofstream(name) << "first";
  assert(word_in(ifstream("Zwölf.txt")) == "first" && word_in(ifstream(L".\\zwölf.TXT")) == "first");
  fstream both;
  both.open(name.c_str(), ios::out | ios::app);
  both << "ly" << flush;
  filebuf buffer;
  assert(buffer.open(name, ios::in) && word_in(istream(&buffer)) == "firstly");
  assert(wifstream(name).get() == L'f');
  assert(CreateDirectory(L"Made", NULL) && !CreateDirectoryA("made", NULL));
  assert(tr2::sys::is_directory(tr2::sys::wpath(L"Made")));
  assert(DeleteFile(name.c_str()) && !ifstream(name));
}

void check_text() {
  char narrow[12];
  wchar_t wide[4];
  size_t size = 0;
  assert(_itoa_s(-12, narrow, 10) == 0 && narrow == string("-12"));
  assert(itoa(-1, narrow, 16) == string("ffffffff"));
  assert(mbstowcs_s(&size, wide, "zwölf", _TRUNCATE) == STRUNCATE && size == 4 && wide == wstring(L"zwö"));
  assert(string(CW2A(L"ö")) == "ö" && wstring(CA2W("ö")) == L"ö");
  assert(wcstombs_s(&size, nullptr, 0, L"ö", 0) == 0 && size == 3);
  assert(MultiByteToWideChar(CP_UTF8, 0, "ö", -1, wide, 4) == 2 && wide == wstring(L"ö"));
  assert(WideCharToMultiByte(CP_UTF8, 0, L"öö", 2, NULL, 0, NULL, NULL) == 4);
  assert(WideCharToMultiByte(CP_UTF8, 0, L"öö", 2, narrow, 3, NULL, NULL) == 0);
}

int main() {
  static_assert(sizeof(ulong) == 4 && sizeof(BITMAPFILEHEADER) == 14 && sizeof(BITMAPINFOHEADER) == 40, "");
  assert(random() == 0.5f && gamma == 1.4);
  const chrono::steady_clock::time_point start = chrono::high_resolution_clock::now();
  assert(nap(2) >= 2 && chrono::high_resolution_clock::now() > start);
  const type_info& type = typeid(int);
  assert(type == typeid(INT));
  assert(exception("text").what() == string("text"));
  assert((stdext::hash_map<int, int>{{1, 2}}.at(1) == 2));
  SYSTEMTIME now;
  GetSystemTime(&now);
  assert(now.wYear >= 2020 && now.wMonth >= 1 && now.wDay >= 1);
  SYSTEM_LOGICAL_PROCESSOR_INFORMATION cores[64];
  DWORD size = 0;
  assert(!GetLogicalProcessorInformation(NULL, &size) && GetLastError() == ERROR_INSUFFICIENT_BUFFER);
  assert(GetLogicalProcessorInformation(cores, &size) && cores[0].ProcessorMask == 1);
  assert(GetModuleHandle(NULL) && GetModuleHandle(TEXT("kernel32")) && !LoadLibraryA("absent.dll"));
  CRITICAL_SECTION lock;
  InitializeCriticalSection(&lock);
  EnterCriticalSection(&lock);
  assert(TryEnterCriticalSection(&lock));
  check_files();
  check_text();
  assert(MessageBox(NULL, L"zwölf", L"Title", MB_OK | MB_ICONERROR) == IDOK);
  assert(MessageBoxA(0, "sure?", NULL, MB_YESNO) == IDNO);
}

//--- direct3d.cpp
#include <amp.h>
#include <atlbase.h>
#include <D3D11.h>
#include <d3dcompiler.h>
#include <d3dcsx.h>
#include <wrl\client.h>
using namespace concurrency;

array<int> never_called(accelerator_view view, CComPtr<ID3D11Buffer> buffer) {
  direct3d::scoped_d3d_access_lock lock(view);
  return direct3d::make_array<int, 1>(extent<1>(4), view, buffer);
}

int main() {
  assert(accelerator().dedicated_memory > 0 && accelerator().dedicated_memory * 1024 <= INT_MAX);
  Microsoft::WRL::ComPtr<ID3D11Device> device;
  try {
    direct3d::get_device(accelerator().default_view)->QueryInterface(__uuidof(ID3D11Device), &device);
  } catch (const runtime_exception& failure) {
    std::cerr << failure.what() << '\n';
  }
  assert(FAILED(D3D11CreateDevice(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0, D3D11_SDK_VERSION,
                                  device.GetAddressOf(), NULL, NULL)));
  assert(device == nullptr);
  D3D11_BUFFER_DESC description = {};
  CComPtr<ID3D11Buffer> buffer;
  device->CreateBuffer(&description, nullptr, &buffer);
}
