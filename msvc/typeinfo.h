#pragma once
#include <typeinfo>
