/// \file
/// The functions of the C library that behaved otherwise on Windows, for C and C++. libhcamp
/// defines them, and the plugin puts `__msvc_` before their names in a program's own code.
///
/// This includes nothing, so that a C file can still choose glibc's features.
#pragma once

#ifdef __cplusplus
#define HCAMP_WIDE wchar_t
#else
#define HCAMP_WIDE __WCHAR_TYPE__
#endif
#define HCAMP_C_FUNCTION(name, ...) __msvc_##name(__VA_ARGS__) __asm__("hcamp_msvc_" #name)
#define HCAMP_FILE struct _IO_FILE
#define HCAMP_LIST __builtin_va_list

HCAMP_FILE;

#ifdef __cplusplus
// Programs may write `std::` before each name.
namespace __msvc {
extern "C" {
#endif
#pragma GCC visibility push(default)

// These take Visual C++'s formats, and leave a list of arguments as it was.
int HCAMP_C_FUNCTION(printf, const char* format, ...);
int HCAMP_C_FUNCTION(fprintf, HCAMP_FILE* file, const char* format, ...);
int HCAMP_C_FUNCTION(sprintf, char* target, const char* format, ...);
int HCAMP_C_FUNCTION(snprintf, char* target, __SIZE_TYPE__ capacity, const char* format, ...);
int HCAMP_C_FUNCTION(vprintf, const char* format, HCAMP_LIST arguments);
int HCAMP_C_FUNCTION(vfprintf, HCAMP_FILE* file, const char* format, HCAMP_LIST arguments);
int HCAMP_C_FUNCTION(vsprintf, char* target, const char* format, HCAMP_LIST arguments);
int HCAMP_C_FUNCTION(vsnprintf, char* target, __SIZE_TYPE__ capacity, const char* format,
                     HCAMP_LIST arguments);
int HCAMP_C_FUNCTION(wprintf, const HCAMP_WIDE* format, ...);
int HCAMP_C_FUNCTION(fwprintf, HCAMP_FILE* file, const HCAMP_WIDE* format, ...);
int HCAMP_C_FUNCTION(swprintf, HCAMP_WIDE* target, __SIZE_TYPE__ capacity, const HCAMP_WIDE* format,
                     ...);
int HCAMP_C_FUNCTION(vwprintf, const HCAMP_WIDE* format, HCAMP_LIST arguments);
int HCAMP_C_FUNCTION(vfwprintf, HCAMP_FILE* file, const HCAMP_WIDE* format, HCAMP_LIST arguments);
int HCAMP_C_FUNCTION(vswprintf, HCAMP_WIDE* target, __SIZE_TYPE__ capacity,
                     const HCAMP_WIDE* format, HCAMP_LIST arguments);

// NOLINTBEGIN(bugprone-macro-parentheses)
#define HCAMP_SCAN_FUNCTIONS(from_input, from_file, from_text, Char)                               \
  int HCAMP_C_FUNCTION(from_input, const Char* format, ...);                                       \
  int HCAMP_C_FUNCTION(from_file, HCAMP_FILE* file, const Char* format, ...);                      \
  int HCAMP_C_FUNCTION(from_text, const Char* text, const Char* format, ...);                      \
  int HCAMP_C_FUNCTION(v##from_input, const Char* format, HCAMP_LIST targets);                     \
  int HCAMP_C_FUNCTION(v##from_file, HCAMP_FILE* file, const Char* format, HCAMP_LIST targets);    \
  int HCAMP_C_FUNCTION(v##from_text, const Char* text, const Char* format, HCAMP_LIST targets)
// NOLINTEND(bugprone-macro-parentheses)
HCAMP_SCAN_FUNCTIONS(scanf, fscanf, sscanf, char);
HCAMP_SCAN_FUNCTIONS(wscanf, fwscanf, swscanf, HCAMP_WIDE);
// These take a capacity after each buffer, and stop at a field that does not fit.
HCAMP_SCAN_FUNCTIONS(scanf_s, fscanf_s, sscanf_s, char);
HCAMP_SCAN_FUNCTIONS(wscanf_s, fwscanf_s, swscanf_s, HCAMP_WIDE);

// These have the range of a `long` of 32 bits.
int HCAMP_C_FUNCTION(atol, const char* text);
int HCAMP_C_FUNCTION(strtol, const char* text, char** end, int base);
unsigned HCAMP_C_FUNCTION(strtoul, const char* text, char** end, int base);
int HCAMP_C_FUNCTION(wcstol, const HCAMP_WIDE* text, HCAMP_WIDE** end, int base);
unsigned HCAMP_C_FUNCTION(wcstoul, const HCAMP_WIDE* text, HCAMP_WIDE** end, int base);
int HCAMP_C_FUNCTION(ftell, HCAMP_FILE* file);

/// Visual C++'s numbers, up to 32,767. Each thread has its own sequence.
int HCAMP_C_FUNCTION(rand, void);
void HCAMP_C_FUNCTION(srand, unsigned seed);

/// The milliseconds that have passed since the program started.
int HCAMP_C_FUNCTION(clock, void);

/// These take Windows' paths, and in text mode read "\r\n" as "\n".
HCAMP_FILE* HCAMP_C_FUNCTION(fopen, const char* path, const char* mode);
HCAMP_FILE* HCAMP_C_FUNCTION(freopen, const char* path, const char* mode, HCAMP_FILE* file);

/// Chooses whether a file that is the standard input is read in text mode.
void __hcamp_set_input_mode(int is_text) __asm__("hcamp_msvc_set_input_mode");

/// Whether the path leads to text that has "\r\n" in it and does not end in half of one.
int __hcamp_has_windows_lines(const char* path) __asm__("hcamp_msvc_has_windows_lines");

#pragma GCC visibility pop
#ifdef __cplusplus
}
} // namespace __msvc

using namespace __msvc;
namespace std {
using namespace __msvc;
} // namespace std
#endif

#undef HCAMP_C_FUNCTION
#undef HCAMP_FILE
#undef HCAMP_LIST
#undef HCAMP_SCAN_FUNCTIONS
#undef HCAMP_WIDE
