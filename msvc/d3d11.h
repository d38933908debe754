/// \file
/// Direct3D 11's interfaces for computing. See unknwn.h.
#pragma once
#pragma hcamp_ignore_user_macros

#include "detail/d3d11_types.h"

struct ID3D10Blob : IUnknown {
  HCAMP_COM_METHOD(void*, GetBufferPointer)
  HCAMP_COM_METHOD(SIZE_T, GetBufferSize)
};

using ID3DBlob = ID3D10Blob;

struct ID3D11DeviceChild : IUnknown {
  HCAMP_COM_METHOD(void, GetDevice)
  HCAMP_COM_METHOD(HRESULT, SetPrivateData)
};

struct ID3D11Resource : ID3D11DeviceChild {
  HCAMP_COM_METHOD(void, GetDesc)
};

struct ID3D11View : ID3D11DeviceChild {
  HCAMP_COM_METHOD(void, GetDesc)
  HCAMP_COM_METHOD(void, GetResource)
};

struct ID3D11Buffer : ID3D11Resource {};
struct ID3D11Texture1D : ID3D11Resource {};
struct ID3D11Texture2D : ID3D11Resource {};
struct ID3D11Texture3D : ID3D11Resource {};
struct ID3D11ShaderResourceView : ID3D11View {};
struct ID3D11UnorderedAccessView : ID3D11View {};
struct ID3D11ComputeShader : ID3D11DeviceChild {};
struct ID3D11Query : ID3D11DeviceChild {};
struct ID3D11SamplerState : ID3D11DeviceChild {};

struct ID3D11Device : IUnknown {
  HCAMP_COM_METHOD(HRESULT, CheckFeatureSupport)
  HCAMP_COM_METHOD(HRESULT, CreateBuffer)
  HCAMP_COM_METHOD(HRESULT, CreateComputeShader)
  HCAMP_COM_METHOD(HRESULT, CreateQuery)
  HCAMP_COM_METHOD(HRESULT, CreateShaderResourceView)
  HCAMP_COM_METHOD(HRESULT, CreateTexture2D)
  HCAMP_COM_METHOD(HRESULT, CreateUnorderedAccessView)
  HCAMP_COM_METHOD(HRESULT, GetDeviceRemovedReason)
  HCAMP_COM_METHOD(D3D_FEATURE_LEVEL, GetFeatureLevel)
  HCAMP_COM_METHOD(void, GetImmediateContext)
};

struct ID3D11DeviceContext : ID3D11DeviceChild {
  HCAMP_COM_METHOD(void, Begin)
  HCAMP_COM_METHOD(void, ClearState)
  HCAMP_COM_METHOD(void, CopyResource)
  HCAMP_COM_METHOD(void, CopySubresourceRegion)
  HCAMP_COM_METHOD(void, CSGetUnorderedAccessViews)
  HCAMP_COM_METHOD(void, CSSetConstantBuffers)
  HCAMP_COM_METHOD(void, CSSetShader)
  HCAMP_COM_METHOD(void, CSSetShaderResources)
  HCAMP_COM_METHOD(void, CSSetUnorderedAccessViews)
  HCAMP_COM_METHOD(void, Dispatch)
  HCAMP_COM_METHOD(void, End)
  HCAMP_COM_METHOD(void, Flush)
  HCAMP_COM_METHOD(HRESULT, GetData)
  HCAMP_COM_METHOD(HRESULT, Map)
  HCAMP_COM_METHOD(void, Unmap)
  HCAMP_COM_METHOD(void, UpdateSubresource)
};

HCAMP_DIRECT3D_FUNCTION(D3D11CreateDevice)
