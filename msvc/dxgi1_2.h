#pragma once
#include "dxgi.h"
