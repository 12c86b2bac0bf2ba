// Writes the JSON in which a program tells the simulator of an operator or a call.
#pragma once

#include <cstdio>
#include <string>
#include <utility>
#include <vector>

namespace aicoresim::json {

using Json = std::string;

inline Json Text(const std::string& text) {
    Json json = "\"";
    for (const unsigned char c : text) {
        char escaped[sizeof "\\u0000"];
        std::snprintf(escaped, sizeof escaped, c < ' ' || c == '"' || c == '\\' ? "\\u%04x" : "%c", c);
        json += escaped;
    }
    return json + '"';
}

template <class T> Json Integer(T value) { return std::to_string(value); }
inline Json Truth(bool value) { return value ? "true" : "false"; }

template <class Items, class Each> std::string Joined(const Items& items, Each each) {
    std::string text;
    for (const auto& item : items) {
        text += (text.empty() ? "" : ",") + each(item);
    }
    return text;
}

template <class Items, class Each> Json List(const Items& items, Each each) { return "[" + Joined(items, each) + "]"; }
inline Json List(const std::vector<Json>& items) {
    return List(items, [](const Json& json) { return json; });
}

inline Json Object(const std::vector<std::pair<std::string, Json>>& members) {
    return "{" + Joined(members, [](const auto& member) { return Text(member.first) + ":" + member.second; }) + "}";
}

}  // namespace aicoresim::json
