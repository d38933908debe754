#pragma once
#include "wrl/client.h"
