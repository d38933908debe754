// A computed goto in kernel code is refused at its line.
//
// RUN: $hcc $verify -Xclang -verify-ignore-unexpected=note $source
#include <hc.hpp>

int by_local_table(int step) {
  void* const targets[] = {&&even, &&odd};
  goto *targets[step % 2]; // expected-error {{kernel code has a computed 'goto'; use a 'switch'}}
even:
  return 2;
odd:
  return 1;
}

int by_static_table(int step) {
  static void* targets[] = {&&again, &&done};
again:
  goto *targets[--step < 0]; // expected-error {{computed 'goto'}}
done:
  return step;
}

void keep_label(void*& label) {
here:
  label = &&here; // expected-error {{takes the address of a label}}
}

void launch(hc::array_view<int> out) {
  hc::parallel_for_each(out.get_extent(), [=](hc::index<1> i) [[hc]] {
    void* target = i[0] > 0 ? &&some : &&none;
    goto *target; // expected-error {{computed 'goto'}}
  some:
    out[i] = by_local_table(i[0]) + by_static_table(i[0]);
    keep_label(target);
  none:;
  });
}
