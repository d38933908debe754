// Two libraries whose kernels have one name keep them apart, in a program that hcc does not build.
// RUN: $hcc -Werror -O2 -g -fPIC -shared -DVALUE=1 -Dentry=linked library.cpp -o liblinked.so
// RUN: $hcc -Werror -fPIC -shared -DVALUE=2 -Dentry=loaded library.cpp -o libloaded.so
// RUN: g++ main.cpp -L. -llinked -Wl,-rpath,"$tmp" -o program
// RUN: on_each_accelerator ./program

//--- library.cpp
#include <hc.hpp>

struct kernel {
  hc::array_view<int> out;
  void operator()(hc::index<1> i) const [[hc]] { out[i] = VALUE; }
};

extern "C" int entry() {
  hc::array_view<int> out(1);
  hc::parallel_for_each(out.get_extent(), kernel{out});
  return out[0];
}

//--- main.cpp
#include "expect.h"
#include <dlfcn.h>

extern "C" int linked();

int main() {
  for (int round = 0; round < 2; ++round) {
    void* const library = dlopen("./libloaded.so", RTLD_NOW | RTLD_GLOBAL);
    EXPECT(reinterpret_cast<int (*)()>(dlsym(library, "loaded"))(), 2);
    EXPECT(dlclose(library), 0);
    EXPECT(linked(), 1);
  }
  return failures;
}
