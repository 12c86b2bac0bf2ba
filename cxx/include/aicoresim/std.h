// Ascend C's stand-in for the standard library, AscendC::Std, and its older type traits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "aicoresim/half.h"

namespace AscendC::Std {

using std::bool_constant, std::false_type, std::integral_constant, std::true_type;
using std::declval, std::forward, std::move;
using std::index_sequence, std::make_index_sequence;
using std::tuple_element, std::tuple_size, std::tuple_size_v;

using std::is_array, std::is_array_v;
using std::is_base_of, std::is_base_of_v;
using std::is_const, std::is_const_v;
using std::is_convertible, std::is_convertible_v;
using std::is_integral, std::is_integral_v;
using std::is_pointer, std::is_pointer_v;
using std::is_reference, std::is_reference_v;
using std::is_same, std::is_same_v;
using std::is_void, std::is_void_v;

using std::add_const, std::add_const_t;
using std::add_cv, std::add_cv_t;
using std::add_lvalue_reference, std::add_lvalue_reference_t;
using std::add_pointer, std::add_pointer_t;
using std::add_rvalue_reference, std::add_rvalue_reference_t;
using std::add_volatile, std::add_volatile_t;
using std::conditional, std::conditional_t;
using std::decay, std::decay_t;
using std::enable_if, std::enable_if_t;
using std::remove_const, std::remove_const_t;
using std::remove_cv, std::remove_cv_t;
using std::remove_cvref, std::remove_cvref_t;
using std::remove_pointer, std::remove_pointer_t;
using std::remove_reference, std::remove_reference_t;
using std::remove_volatile, std::remove_volatile_t;

template <class T, class... Among> constexpr bool is_one_of_v = (is_same_v<T, Among> || ...);

template <size_t value> using Int = integral_constant<size_t, value>;

// Unlike the standard's, this counts half. It does not count bfloat16_t.
template <class T>
constexpr bool is_floating_point_v = std::is_floating_point_v<T> || is_same_v<remove_cv_t<T>, half>;
template <class T> struct is_floating_point : bool_constant<is_floating_point_v<T>> {};

template <class T, class U> constexpr auto min(const T& a, const U& b) { return b > a ? a : b; }
template <class T, class U> constexpr auto max(const T& a, const U& b) { return b < a ? a : b; }

// This is not std::tuple, whose header would slow every build.
template <class... Ts> struct tuple {};

template <class T, class... Ts> struct tuple<T, Ts...> {
    T first;
    tuple<Ts...> rest;

    constexpr tuple() : first(), rest() {}
    constexpr tuple(const T& head, const Ts&... tail) : first(head), rest(tail...) {}

    template <class... Us> constexpr tuple& operator=(const tuple<Us...>& other) {
        first = other.first;
        rest = other.rest;
        return *this;
    }
};

template <class T> inline constexpr bool is_tuple_v = false;
template <class... Ts> inline constexpr bool is_tuple_v<tuple<Ts...>> = true;
template <class T> struct is_tuple : bool_constant<is_tuple_v<T>> {};

template <class... Ts> constexpr tuple<decay_t<Ts>...> make_tuple(Ts&&... values) { return {values...}; }
template <class... Ts> constexpr tuple<Ts&...> tie(Ts&... variables) { return {variables...}; }

template <size_t index, class Tuple> requires is_tuple_v<remove_cvref_t<Tuple>>
constexpr auto&& get(Tuple&& values) noexcept {
    if constexpr (index == 0) {
        return static_cast<Tuple&&>(values).first;
    } else {
        return get<index - 1>(static_cast<Tuple&&>(values).rest);
    }
}

} // namespace AscendC::Std

template <class... Ts>
struct std::tuple_size<AscendC::Std::tuple<Ts...>> : std::integral_constant<size_t, sizeof...(Ts)> {};

template <class T, class... Ts> struct std::tuple_element<0, AscendC::Std::tuple<T, Ts...>> : std::type_identity<T> {};

template <size_t index, class T, class... Ts>
struct std::tuple_element<index, AscendC::Std::tuple<T, Ts...>>
    : std::tuple_element<index - 1, AscendC::Std::tuple<Ts...>> {};

using float16_t = half;
using float32_t = float;

// These chips have no such floats. Source that is shared with those that do still names them, and gets bytes.
using fp8_e8m0_t = uint8_t;
using fp8_e5m2_t = uint8_t;
using fp8_e4m3fn_t = uint8_t;

namespace AscendC {

using ::fp8_e8m0_t;

template <class T, T value> using IntegralConstant = std::integral_constant<T, value>;
using TrueType = std::true_type;
using FalseType = std::false_type;

template <class T, class U> struct IsSameType : std::is_same<T, U> {};
template <bool condition, class Then, class Else> struct Conditional : std::conditional<condition, Then, Else> {};

// SupportType, SupportEnum and SupportBytes say whether their first argument is among the others.
template <class T, class... Among> constexpr bool SupportType() { return (std::is_same_v<T, Among> || ...); }
template <auto value, auto... among> constexpr bool SupportEnum() { return ((value == among) || ...); }
template <class T, int... amongBytes> constexpr bool SupportBytes() { return ((sizeof(T) == amongBytes) || ...); }

template <class T> struct SizeOfBits : std::integral_constant<uint32_t, 8 * sizeof(T)> {};

// GetMmDstType gives the type in which the cube unit sums products of T.
template <class T> struct GetMmDstType {
    using Type = std::conditional_t<std::is_integral_v<T> || sizeof(T) == 1, int32_t, float>;
};

} // namespace AscendC
