/// \file
/// The prelude of --msvc-compat, for tools that load no plugin.
#pragma once
#pragma clang system_header

#include <hcamp/msvc/detail/prelude.h>

// The plugin hides _MSC_VER, min and max from these headers. Here they come first instead.
#ifdef __cplusplus
#include <bits/stdc++.h>
#endif
#include <x86intrin.h>

#define _MSC_VER 1916
