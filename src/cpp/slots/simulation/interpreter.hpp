// Runs the programs that Python compiles from formulas. Nothing wraps or rounds: an instruction
// that cannot give its exact result fails.
#pragma once

#include <limits>

#include "slots/simulation/round_tables.hpp"

namespace pyprobe::slots::simulation {

inline constexpr Number kMostNumber = std::numeric_limits<Number>::max();

// These say whether the result fits. Numbers lie within ±kMostNumber, so each has a negative.
inline bool checked_sum(Number a, Number b, Number& result) {
    const auto sum = static_cast<Number>(static_cast<Word>(a) + static_cast<Word>(b));
    if (((a < 0) == (b < 0) && (sum < 0) != (a < 0)) || sum < -kMostNumber) [[unlikely]]
        return false;
    result = sum;
    return true;
}

inline bool checked_product(Number a, Number b, Number& result) {
    const auto size = [](Number x) { return static_cast<Word>(x < 0 ? -x : x); };
    const DoubleWord product = multiply(size(a), size(b));
    if (product.high != 0 || product.low > static_cast<Word>(kMostNumber)) return false;
    result = a * b;
    return true;
}

inline bool is_taken(Instruction::Code jump, Number a, Number b) {
    using enum Instruction::Code;
    if (jump <= kJumpIfAtMost) return jump == kJumpIfLess ? a < b : a <= b || jump == kJump;
    return (a == b) == (jump == kJumpIfEqual);
}

// The instructions that few programs have. Says whether it passed.
template <typename Host>
bool run_rare(const Program& program, const Instruction& now, Number* registers, Host& host) {
    using enum Instruction::Code;
    const Number a = registers[now.a];
    const Number b = registers[now.b];
    switch (now.code) {
        case kSubtract:
            return checked_sum(a, -b, registers[now.target]);
        case kFloorDivide:
        case kModulo: {
            if (b == 0) return false;
            const bool rounded_up = a % b != 0 && (a < 0) != (b < 0);
            registers[now.target] =
                now.code == kModulo ? a % b + (rounded_up ? b : 0) : a / b - Number{rounded_up};
            return true;
        }
        case kExactDivide:
            if (a % b != 0) return false;
            registers[now.target] = a / b;
            return true;
        case kMin:
            registers[now.target] = std::min(a, b);
            return true;
        case kMax:
            registers[now.target] = std::max(a, b);
            return true;
        case kDraw:
            registers[now.target] = host.draw(program.draws[static_cast<std::size_t>(a)]);
            return true;
        case kSetLeft:
            host.set_left(static_cast<Word>(a));
            return true;
        case kAward:
            host.award(now.target, static_cast<Word>(a));
            return true;
        default:
            return false;
    }
}

// Runs from instruction `entry` on. Returns null, or the instruction that failed, which has
// changed nothing. The host carries out what has an effect beyond the registers.
// A few tests cost less than the jump through a table that a switch becomes.
template <typename Host>
const Instruction* run(const Program& program, std::size_t entry, Number* registers, Host& host) {
    using enum Instruction::Code;
    const Instruction* const start = program.instructions.data();
    for (const Instruction* next = start + entry; next->code != kStop;) {
        const Instruction& now = *next++;
        const Number a = registers[now.a];
        if (now.code >= kJump && now.code <= kJumpIfUnequal) {
            if (is_taken(now.code, a, registers[now.b])) next = start + now.target;
        } else if (now.code <= kAdd) {
            if (now.code == kCopy) {
                registers[now.target] = a;
            } else if (now.code == kFail ||
                       !checked_sum(a, registers[now.b], registers[now.target])) {
                return &now;
            }
        } else if (now.code >= kHappen) {
            if (now.code == kAllow) {
                host.allow(now.target);
            } else {
                host.happen(now.target, a - registers[kWin]);
                registers[kWin] = a;
            }
        } else if (now.code == kMultiply
                       ? !checked_product(a, registers[now.b], registers[now.target])
                       : !run_rare(program, now, registers, host)) {
            return &now;
        }
    }
    return nullptr;
}

}  // namespace pyprobe::slots::simulation
