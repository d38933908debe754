/// \file
/// The state of an array or array_view, and what the host and a kernel each do with it.
#pragma once

#include <hcamp/core/detail/components.h>
#include <hcamp/core/detail/enums.h>
#include <hcamp/core/detail/handle.h>
#include <hcamp/runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace hcamp {
namespace detail {

template <int N> struct view_storage;

template <int N>
hcamp_buffer* create_buffer(hcamp_source source, hcamp_dialect dialect, const components<N>& extent,
                            std::size_t element_bytes, const void* memory, hcamp_queue* queue) {
  const hcamp_buffer_info info = {
      sizeof info, source, dialect, N, extent.at, element_bytes, const_cast<void*>(memory), queue};
  hcamp_buffer* created = nullptr;
  throw_if_failed(hcamp_buffer_create(&info, &created));
  return created;
}

// The plugin finds the next four functions and release_buffer by their names, and takes them out
// of the host's loops. It counts on an atomic store wherever a view changes.

template <int N> std::uint64_t ticket_of_view(const view_storage<N>& storage) {
  return __atomic_load_n(&storage.view.ticket, __ATOMIC_ACQUIRE);
}

template <class T> T field_of_buffer(const T& field) {
  return __atomic_load_n(&field, __ATOMIC_ACQUIRE);
}

/// Takes the extent and then the source's as single numbers, so that a short-lived view can stay in
/// registers. Gives the new ticket.
template <class... Lengths>
__attribute__((cold, noinline)) std::uint64_t
acquire_host_access(hcamp_buffer* data, std::uint64_t offset, std::size_t element_bytes,
                    hcamp_access access, bool whole_buffer, Lengths... lengths) {
  const std::int32_t all[] = {lengths...};
  const std::uint32_t rank = sizeof...(Lengths) / 2;
  const hcamp_region elements = {data, offset, element_bytes, all, all + rank, rank};
  std::uint64_t ticket = 0;
  throw_if_failed(hcamp_region_acquire(&elements, access, whole_buffer, &ticket));
  return ticket;
}

inline void retain_buffer(hcamp_buffer* data) noexcept {
  if (data != nullptr)
    __atomic_fetch_add(&data->handles, 1, __ATOMIC_RELAXED);
}

// Pairs: the host counts handles to a buffer, while a kernel has only an address.

template <class T, int N>
HCAMP_CPU void attach_memory(view_storage<N>& storage, T* memory, hcamp_dialect dialect) {
  storage.view.buffer = detail::create_buffer(HCAMP_SOURCE_HOST_MEMORY, dialect, storage.extent,
                                              sizeof(T), memory, nullptr);
}

template <class T, int N>
HCAMP_AMP void attach_memory(view_storage<N>& storage, T* memory, hcamp_dialect) {
  storage.view.data = const_cast<void*>(static_cast<const void*>(memory));
}

template <int N, int M>
HCAMP_CPU void share_data(view_storage<N>& to, const view_storage<M>& from) noexcept {
  hcamp_buffer* const data = to.view.buffer = from.view.buffer;
  to.view.offset = from.view.offset;
  __atomic_store_n(&to.view.ticket, detail::ticket_of_view(from), __ATOMIC_RELAXED);
  to.is_projection = from.is_projection;
  retain_buffer(data);
}

template <int N, int M>
HCAMP_AMP void share_data(view_storage<N>& to, const view_storage<M>& from) noexcept {
  to.view.data = from.view.data;
}

HCAMP_CPU inline void release_buffer(hcamp_buffer* data) noexcept {
  if (data != nullptr && __atomic_sub_fetch(&data->handles, 1, __ATOMIC_ACQ_REL) == 0)
    hcamp_buffer_destroy(data);
}

HCAMP_AMP inline void release_buffer(hcamp_buffer*) noexcept {}

template <class T> HCAMP_CPU void skip_elements(hcamp_view& view, std::int64_t count) {
  view.offset += static_cast<std::uint64_t>(count) * sizeof(T);
}

template <class T> HCAMP_AMP void skip_elements(hcamp_view& view, std::int64_t count) {
  view.data = static_cast<typename std::remove_const<T>::type*>(view.data) + count;
}

template <class T, int N> hcamp_region region_of(const view_storage<N>& storage) {
  return {storage.view.buffer, storage.view.offset,      sizeof(T),
          storage.extent.at,   storage.source_extent.at, N};
}

/// A ticket does not say which access it was given for, so only an object that can never ask for
/// more than T allows may keep it. A const array may be another name for one that is not.
template <bool KeepsTicket, int N, int... D>
__attribute__((always_inline)) inline void renew_ticket(const view_storage<N>& storage,
                                                        std::size_t element_bytes,
                                                        hcamp_access access, dimensions<D...>) {
  const std::uint64_t ticket = detail::acquire_host_access(
      storage.view.buffer, storage.view.offset, element_bytes, access, storage.is_projection,
      storage.extent.at[D]..., storage.source_extent.at[D]...);
  if (KeepsTicket)
    __atomic_store_n(&storage.view.ticket, ticket, __ATOMIC_RELEASE);
}

template <class T, bool KeepsTicket, int N>
HCAMP_CPU T* first_element(const view_storage<N>& storage) {
  const hcamp_buffer& data = *storage.view.buffer;
  const bool reads = std::is_const<T>::value;
  if (detail::ticket_of_view(storage) <
      detail::field_of_buffer(reads ? data.read_ticket : data.write_ticket))
    detail::renew_ticket<KeepsTicket>(
        storage, sizeof(T), reads ? HCAMP_ACCESS_READ : HCAMP_ACCESS_WRITE, dimensions_of<N>());
  void* const first = detail::field_of_buffer(data.host) + storage.view.offset;
  return static_cast<T*>(first);
}

template <class T, bool KeepsTicket, int N>
HCAMP_AMP T* first_element(const view_storage<N>& storage) {
  return static_cast<T*>(storage.view.data);
}

/// The first three members are laid out as kernel_abi.h says, and are all that a kernel may read.
template <int N> struct view_storage {
  mutable hcamp_view view = {};
  components<N> extent;
  components<N> source_extent;
  /// Projections are too short-lived to keep a ticket, so they acquire their whole buffer, which
  /// then lets every view pass.
  bool is_projection = false;

  /// Has no data until attach_memory or create_buffer gives it some.
  HCAMP_CPU_AMP explicit view_storage(const components<N>& lengths)
      : extent(lengths), source_extent(lengths) {}

  template <int M>
  HCAMP_CPU_AMP view_storage(const view_storage<M>& parent, const components<N>& lengths,
                             const components<N>& source_lengths) noexcept
      : extent(lengths), source_extent(source_lengths) {
    detail::share_data(*this, parent);
  }

  HCAMP_CPU_AMP view_storage(const view_storage& other) noexcept
      : view_storage(other, other.extent, other.source_extent) {}

  HCAMP_CPU_AMP view_storage& operator=(const view_storage& other) noexcept {
    hcamp_buffer* const previous = view.buffer;
    detail::share_data(*this, other);
    extent = other.extent;
    source_extent = other.source_extent;
    detail::release_buffer(previous);
    return *this;
  }

  HCAMP_CPU_AMP ~view_storage() { detail::release_buffer(view.buffer); }
};

template <class T> hcamp_access access_for(access_type type) {
  return std::is_const<T>::value || type == access_type_read ? HCAMP_ACCESS_READ
                                                             : HCAMP_ACCESS_WRITE;
}

/// With no queue, brings the elements up to date in their source.
template <class T, int N>
void synchronize_elements(const view_storage<N>& storage, hcamp_queue* queue, access_type type) {
  const hcamp_region elements = detail::region_of<T>(storage);
  if (type != access_type_none)
    throw_if_failed(hcamp_region_synchronize(&elements, queue, detail::access_for<T>(type)));
}

template <class T, int N>
event_handle start_synchronizing(const view_storage<N>& storage, hcamp_queue* queue,
                                 access_type type) {
  if (type == access_type_none)
    return finished_event();
  const hcamp_region elements = detail::region_of<T>(storage);
  event_handle event;
  throw_if_failed(hcamp_region_synchronize_async(&elements, queue, detail::access_for<T>(type),
                                                 event.receiver()));
  return event;
}

inline queue_handle source_queue_of(hcamp_buffer* data) {
  if (data == nullptr)
    throw_invalid_argument("this array_view holds no data, because its array was moved from.");
  queue_handle queue;
  throw_if_failed(hcamp_buffer_source_queue(data, queue.receiver()));
  return queue;
}

template <class T, int N> HCAMP_CPU T* device_address(const view_storage<N>& storage) {
  if (storage.view.buffer == nullptr)
    return nullptr;
  const hcamp_region elements = detail::region_of<T>(storage);
  void* address = nullptr;
  throw_if_failed(hcamp_region_device_address(&elements, &address));
  return static_cast<T*>(address);
}

template <class T, int N> HCAMP_AMP T* device_address(const view_storage<N>& storage) {
  return static_cast<T*>(storage.view.data);
}

} // namespace detail
} // namespace hcamp
