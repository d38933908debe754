#include "api/status.h"
#include "devices/device_list.h"

using namespace hcamp::detail;

hcamp_status hcamp_device_at(size_t position, hcamp_device** device) {
  return guarded([&] {
    const auto all = devices().all();
    *device = position < all.size() ? all[position] : nullptr;
  });
}

hcamp_status hcamp_device_absence_at(size_t position, const char** reason) {
  return guarded([&] {
    const auto all = devices().failures();
    *reason = position < all.size() ? all[position].c_str() : nullptr;
  });
}

hcamp_status hcamp_device_find(const char* path, hcamp_device** device) {
  return guarded([&] { *device = &devices().find(path); });
}

hcamp_status hcamp_device_use_default(hcamp_device** device) {
  return guarded([&] { *device = &devices().use_default(); });
}

hcamp_status hcamp_device_set_default(const char* path, int* accepted) {
  return guarded([&] { *accepted = devices().set_default(path) ? 1 : 0; });
}

const hcamp_device_info* hcamp_device_get_info(const hcamp_device* device) {
  return &device->info();
}
