#pragma once
#include "atlcomcli.h"
#include "tchar.h"
