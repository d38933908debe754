/// \file
/// The compiler of Direct3D's shaders. See unknwn.h.
#pragma once
#pragma hcamp_ignore_user_macros

#include "d3d11.h"

#define D3DCOMPILE_DEBUG 0x1
#define D3DCOMPILE_SKIP_OPTIMIZATION 0x4
#define D3DCOMPILE_ENABLE_STRICTNESS 0x800
#define D3DCOMPILE_OPTIMIZATION_LEVEL3 0x8000
#define D3D_COMPILE_STANDARD_FILE_INCLUDE nullptr

struct D3D_SHADER_MACRO {
  LPCSTR Name, Definition;
};

HCAMP_DIRECT3D_FUNCTION(D3DCompile)
HCAMP_DIRECT3D_FUNCTION(D3DCompileFromFile)
HCAMP_DIRECT3D_FUNCTION(D3DReadFileToBlob)
