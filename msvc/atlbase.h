#pragma once
#include "atlcomcli.h"
#include "atlconv.h"
#include "tchar.h"
