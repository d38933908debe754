/// \file
/// Names that stand for the wide functions if _UNICODE is defined, and else for the narrow ones.
#pragma once
#pragma hcamp_ignore_user_macros

#ifdef _UNICODE
using _TCHAR = wchar_t;
#define __T(text) L##text
#define HCAMP_BY_WIDTH(narrow, wide) wide
#else
using _TCHAR = char;
#define __T(text) text
#define HCAMP_BY_WIDTH(narrow, wide) narrow
#endif
using TCHAR = _TCHAR;
#define _T(text) __T(text)
#define _TEXT(text) __T(text)

#define _tmain HCAMP_BY_WIDTH(main, wmain)
#define _ftprintf HCAMP_BY_WIDTH(fprintf, fwprintf)
#define _ftprintf_s HCAMP_BY_WIDTH(fprintf_s, fwprintf_s)
#define _ftscanf_s HCAMP_BY_WIDTH(fscanf_s, fwscanf_s)
#define _gettchar getchar
#define _stprintf_s HCAMP_BY_WIDTH(sprintf_s, swprintf_s)
#define _stscanf_s HCAMP_BY_WIDTH(sscanf_s, swscanf_s)
#define _tcscat_s HCAMP_BY_WIDTH(strcat_s, wcscat_s)
#define _tcschr HCAMP_BY_WIDTH(strchr, wcschr)
#define _tcscmp HCAMP_BY_WIDTH(strcmp, wcscmp)
#define _tcscpy HCAMP_BY_WIDTH(strcpy, wcscpy)
#define _tcscpy_s HCAMP_BY_WIDTH(strcpy_s, wcscpy_s)
#define _tcsicmp HCAMP_BY_WIDTH(_stricmp, _wcsicmp)
#define _tcslen HCAMP_BY_WIDTH(strlen, wcslen)
#define _tcsncmp HCAMP_BY_WIDTH(strncmp, wcsncmp)
#define _tcsrchr HCAMP_BY_WIDTH(strrchr, wcsrchr)
#define _tcsstr HCAMP_BY_WIDTH(strstr, wcsstr)
#define _tcstod HCAMP_BY_WIDTH(strtod, wcstod)
#define _tcstol HCAMP_BY_WIDTH(strtol, wcstol)
#define _tfopen HCAMP_BY_WIDTH(fopen, _wfopen)
#define _tfopen_s HCAMP_BY_WIDTH(fopen_s, _wfopen_s)
#define _tprintf HCAMP_BY_WIDTH(printf, wprintf)
#define _tprintf_s HCAMP_BY_WIDTH(printf_s, wprintf_s)
#define _tscanf_s HCAMP_BY_WIDTH(scanf_s, wscanf_s)
#define _tstof HCAMP_BY_WIDTH(atof, _wtof)
#define _tstoi HCAMP_BY_WIDTH(atoi, _wtoi)
#define _ttoi HCAMP_BY_WIDTH(atoi, _wtoi)
#define _vsctprintf HCAMP_BY_WIDTH(_vscprintf, _vscwprintf)
#define _vstprintf_s HCAMP_BY_WIDTH(vsprintf_s, vswprintf_s)
