/// \file
/// It chose the version of Windows to build for, so it has nothing to do here.
#pragma once
