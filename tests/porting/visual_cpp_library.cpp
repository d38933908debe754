// With --msvc-compat, the C library behaves as Visual C++'s did.
//
// RUN: $hcc --msvc-compat -Wall -Wextra -Werror -O1 -D_FORTIFY_SOURCE=2 -c lists.c
// RUN: $hcc --msvc-compat -std=c++11 -Wall -Wextra -Werror -O1 program.cpp lists.o -o program
// RUN: printf 'one 1\r\ntwo\r2\r\n\r\n\x1ajunk' > lines.txt; printf 'a\r\n\0' > zeros.bin
// RUN: printf 'one\r\ntwo\r\nsix\r\n' > updated.txt
// RUN: ./program < lines.txt | FileCheck --match-full-lines $source
// RUN: cmp updated.txt <(printf 'one\r\nten\r\n10\r\n')
// RUN: ./program binary < lines.txt
// CHECK-COUNT-2: -7 seven
// CHECK-NEXT: -7 seven

//--- lists.c
#include <stdarg.h>
#include <stdio.h>
#include <wchar.h>

int first_in_c(va_list list) { return va_arg(list, int); }

int twice_in_c(const char* format, ...) {
  char text[16];
  wchar_t wide[16];
  if (sprintf(text, "%ld", -1L) != 2 || swprintf(wide, 16, L"%ld", -1L) != 2)
    return 0;
  va_list list, later;
  va_start(list, format);
  va_list kept = list;
  const int length = vsnprintf(text, sizeof text, format, list) + vsprintf(text, format, list);
  const int first = first_in_c(list) + va_arg(list, int);
  later = list;
  return length + first + va_arg(kept, int) + va_arg(later, int) + va_arg(list, int);
}

//--- program.cpp
#include <io.h>
#include <windows.h>
#include <cassert>
#include <fstream>
#include <iostream>
#include <sstream>
#include <thread>
using namespace std;

extern "C" int first_in_c(va_list list);
extern "C" int twice_in_c(const char* format, ...);
int first_of(std::va_list list) { return va_arg(list, int); }
int next_of(va_list* list) { return va_arg(*list, int); }

void check_lists(int count, ...) {
  va_list list, copy = NULL;
  assert(!copy && copy == NULL);
  va_start(list, count);
  assert(first_of(list) == 1 && first_in_c(list) == 1 && first_of(list) == 1);
  copy = list;
  assert(copy && next_of(&list) == 1 && va_arg(list, int) == 2);
  va_list third;
  va_copy(third, list);
  assert(va_arg(copy, int) == 1 && va_arg(third, double) == 0.5 && va_arg(list, double) == 0.5);
  va_end(list);
}

__attribute__((format(printf, 1, 2))) void check_printing(const char* format, ...) {
  va_list list;
  va_start(list, format);
  char text[16];
  wchar_t wide[16];
  assert(vsnprintf(nullptr, 0, format, list) == 9 && _vscprintf(format, list) == 9);
  assert(vsprintf_s(text, format, list) == 9 && std::vsprintf(text, format, list) == 9);
  assert(_vsnprintf_s(text, _TRUNCATE, format, list) == 9 && text == string("-7 seven\n"));
  assert(vsnprintf_s(text, sizeof text, 2, format, list) == -1 && text == string("-7"));
  assert(vswprintf(wide, 16, L"%ld %S", list) == 8 && wide == wstring(L"-7 seven"));
  vprintf(format, list);
  vfprintf(stdout, format, list);
  vwprintf(L"%d %hs\n", list);
  va_end(list);
}

int scan_twice(const char* format, ...) {
  va_list list;
  va_start(list, format);
  return vsscanf("1", format, list) + vsscanf_s("2", format, list);
}

void check_scanning() {
  struct { char word[4]; char guard; } out = {"old", '!'};
  int number = 0, used = 0;
  assert(scan_twice("%d", &number) == 2 && number == 2);
  assert(sscanf_s(" abc 5", "%s %d%n", out.word, sizeof out.word, &number, &used) == 2);
  assert(out.word == string("abc") && number == 5 && used == 6);
  assert(sscanf_s("6 abcd 7", "%d %s %d", &number, out.word, 4, &number) == 1);
  assert(number == 6 && out.word[0] == 0 && out.guard == '!');
  assert(sscanf_s("abcdef", "%3s", out.word, 4) == 1 && out.word == string("abc"));
  assert(sscanf_s("x]y%,z", "%*c%[]y]%%,%c", out.word, 4, &out.guard, 1) == 2);
  assert(out.word == string("]y") && out.guard == 'z');
  assert(sscanf_s("abcde", "%[a-z]", out.word, 4) == 0 && sscanf_s("abcde", "%5c", out.word, 4) == 0);
  assert(sscanf_s("wxyz", "%4c", out.word, 4) == 1 && out.word[3] == 'z' && out.guard == 'z');
  assert(sscanf_s(" ", "%s", out.word, 4) == EOF && sscanf_s("b", "a%d", &number) == 0);

  wchar_t wide[4];
  double real = 0;
  assert(swscanf_s(L"äöü 0.5", L"%s %lf", wide, 4, &real) == 2 && wide == wstring(L"äöü") && real == 0.5);
  // Bytes that are not UTF-8 stand for themselves.
  assert(sscanf_s("\xe4\xc3\xb6\xc3", "%ls", wide, 4) == 1 && wide == wstring(L"äöÃ"));
  assert(swscanf_s(L"abcd", L"%[a-z]", wide, 4) == 0 && wide[0] == 0);
}

struct dice {
  int rand() { return 4; }
  int clock = rand();
};

void check_numbers() {
  static_assert(RAND_MAX == 32767 && CLOCKS_PER_SEC == 1000, "");
  int first[3];
  generate(first, first + 3, rand);
  assert(first[0] == 41 && first[1] == 18467 && first[2] == 6334);
  srand(0);
  thread([] { assert(std::rand() == 41); }).join();
  assert(rand() == 38 && 7720 > ::rand() && dice().rand() == 4 && dice().clock == 4);

  // The time passes although the program uses no processor.
  const clock_t start = clock();
  Sleep(30);
  assert(clock() - start >= 29);
}

template <class Stream> string rest_of(Stream&& stream) {
  return string(istreambuf_iterator<char>(stream), istreambuf_iterator<char>());
}

void check_text_files() {
  const string translated = "one 1\ntwo\r2\n\n";
  assert(rest_of(ifstream("lines.txt")) == translated && rest_of(cin) == translated);
  assert(rest_of(ifstream("lines.txt", ios::binary)).size() == 21 && rest_of(ifstream("zeros.bin")).size() == 4);

  char line[16];
  FILE* file = fopen("Lines.txt", "rt");
  assert(fgets(line, sizeof line, file) == string("one 1\n"));
  const long second = ftell(file);
  assert(fscanf_s(file, "%s", line, 3) == 0 && fseek(file, second, SEEK_SET) == 0 && getc(file) == 't');
  assert(freopen("updated.txt", "r", file) == file && fread(line, 1, sizeof line, file) == 12);

  fstream opened("updated.txt"), both = std::move(opened);
  string word;
  assert(getline(both, word) && word == "one" && both.tellg() == 5);
  both.seekp(5, ios::beg) << "ten\n";
  assert(both.seekg(0) && rest_of(both) == "one\nten\nsix\n");

  file = fopen("updated.txt", "r+");
  assert(fgets(line, sizeof line, file) == string("one\n") && ftell(file) == 5 && fscanf(file, "%s", line) == 1);
  assert(fseek(file, ftell(file), SEEK_SET) == 0 && fputs("\n10\n", file) >= 0 && ftruncate(_fileno(file), 14) == 0);
  assert(fclose(file) == 0);
}

int main(int count, char**) {
  if (count > 1) {
    _setmode(_fileno(stdin), _O_BINARY);
    return rest_of(cin).size() != 21;
  }
  check_lists(3, 1, 2, 0.5);
  assert(twice_in_c("%ld", -10, 3) == 6 - 20 - 10 + 3 + 3);
  check_printing("%d %s\n", -7, "seven");
  check_scanning();
  check_numbers();
  check_text_files();
}
