/// \file
/// amp.h, with what Microsoft's brought in unasked.
#pragma once
#pragma hcamp_ignore_user_macros

#include_next <amp.h>

#include <functional>
#include <map>
#include <set>
#include <sstream>
#include <unordered_map>
#include <unordered_set>

#include <ppl.h>
#include <unknwn.h>
#include <windows.h>
