/// \file
/// How PTX tells the runtime which of a kernel's threads each of the GPU's runs, and which
/// launches it can serve. PTX without these lines runs one thread in each, in any launch.
#pragma once

/// Five numbers follow on the line: the threads along x and along y that a hardware thread runs;
/// how far apart those along x are in an untiled launch; the tiles in a block; and the flags.
///
/// A block is (tile x / threads along x, tile y * tile z / threads along y, tiles). Its tiles
/// follow each other along x if a row has that many or the extent along y is 1, and otherwise along
/// y. In an untiled launch, a block does the work of that many in turn: along x if the extent along
/// y is 1.
#define HCAMP_PTX_MAPPING "// hcamp: mapping "

enum hcamp_ptx_flags {
  /// A warp runs a wavefront, so a block is (32, wavefronts of a tile, tiles).
  HCAMP_PTX_WAVEFRONTS = 1,
  /// Tiles must divide the extent, and the mapping the tile.
  HCAMP_PTX_WHOLE_TILES = 2,
  /// No view may overlap one that is written.
  HCAMP_PTX_DISJOINT_VIEWS = 4,
  /// Seldom much slower than plain code, so it may run before anything has been measured.
  HCAMP_PTX_SAFE_BET = 8
};

/// Three numbers follow: the offset of a 32-bit word in the argument block, a mask, and what the
/// word must be under that mask.
#define HCAMP_PTX_REQUIRES "// hcamp: requires "

/// One of a kernel's images may have this line. The offset of a word in the argument block follows,
/// which the runtime sets to 1 if the texture unit can take all the samples that the image names.
/// Each version of the kernel requires either 0 or 1 there.
#define HCAMP_PTX_TEXTURE_UNIT "// hcamp: uses texture unit if "

/// Two offsets in the argument block follow: where the runtime puts a texture object, and where it
/// finds the texture's view. Then come the other arguments of `__hcamp_texture`, each as `=` and
/// its bits, or as `@` and the offset of a word that holds them.
#define HCAMP_PTX_TEXTURE "// hcamp: texture "
