#pragma once
#include <concrt.h>
