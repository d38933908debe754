// The folders of the plugin and of the runtime form layers.
// RUN: root=$(realpath "$(dirname $source)")/../..; check() { "$root/scripts/check-layers" "$@"; }
// RUN: check "$root/clang-plugin" "$root/runtime"

// A circle is found whatever its length, and however an include is spelt.
// RUN: check tree
// RUN: for back in top/a.h ../top/a.h top/inner/b.h; do
// RUN:   echo "#include \"$back\"" > tree/low/d.h
// RUN:   not "$root/scripts/check-layers" tree 2>&1 | grep tree/low
// RUN: done
// RUN: echo > tree/low/d.h; echo '#include "top/a.h"' > tree/top/inner/b.h
// RUN: not "$root/scripts/check-layers" tree 2>&1 | grep tree/top/inner
// RUN: not "$root/scripts/check-layers" absent

//--- tree/top/a.h
#include "inner/b.h"
//--- tree/top/inner/b.h
#include "middle/c.h"
//--- tree/middle/c.h
#include "low/d.h"
//--- tree/low/d.h
