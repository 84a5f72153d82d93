// Loads and stores with a hint for the caches, which changes no result.
// They stand apart because `./ladder explain` traces them, and nothing else in this folder.
#pragma once

#include <type_traits>

template <class T>
T __ldg(const T* address) {
  return *address;
}

template <class T>
T __ldcs(const T* address) {
  return *address;
}

template <class T>
void __stcs(T* address, std::type_identity_t<T> value) {
  *address = value;
}
