#include "slots/simulation/simulate.hpp"

#include <pybind11/stl.h>

#include "bindings/slot_tables.hpp"

namespace pyprobe::bindings {

namespace {

using namespace slots::simulation;

AwardDigit to_digit(py::handle digit) {
    return {
        .place = field<Word>(digit, "place"),
        .radix = field<Word>(digit, "radix"),
        .kind = static_cast<AwardKind>(field<std::uint8_t>(digit, "kind")),
        .index = field<std::size_t>(digit, "table"),
        .part = field<std::size_t>(digit, "part"),
        .trigger = field<std::size_t>(digit, "trigger"),
        .scale = field<Word>(digit, "scale"),
    };
}

Variant to_variant(py::handle variant) {
    return {field<Word>(variant, "weight"), field<std::size_t>(variant, "spin"),
            field<Word>(variant, "scale"), each(variant.attr("awards"), to_digit)};
}

Mode to_mode(py::handle mode) {
    return {each(mode.attr("variants"), to_variant), field<Word>(mode, "max_spins")};
}

std::vector<DrawOption> to_draw(py::handle options) {
    return each(options, [](py::handle option) {
        const auto [weight, spins, factor] = option.cast<std::array<Word, 3>>();
        return DrawOption{weight, spins, factor};
    });
}

Bonus to_bonus(py::handle bonus) {
    const auto to_prize = [](py::handle prize) {
        const auto [weight, credits, stops] = prize.cast<std::array<Word, 3>>();
        return BonusPrize{weight, credits, stops != 0};
    };
    return {each(bonus.attr("prizes"), to_prize), field<bool>(bonus, "replace"),
            field<std::size_t>(bonus, "length")};
}

RoundTables to_round_tables(py::handle tables) {
    return {
        .spins = each(tables.attr("spins"), to_tables),
        .modes = each(tables.attr("modes"), to_mode),
        .draws = each(tables.attr("draws"), to_draw),
        .bonuses = each(tables.attr("bonuses"), to_bonus),
        .parts = field<std::size_t>(tables, "parts"),
        .triggers = field<std::size_t>(tables, "triggers"),
        .plain_factor = field<Word>(tables, "plain_factor"),
        .band_starts = field<std::vector<Word>>(tables, "band_starts"),
        .cap = field<Word>(tables, "cap"),
    };
}

template <std::size_t K>
py::list from_sums(const std::vector<PowerSums<K>>& rows) {
    py::list list;
    for (const PowerSums<K>& row : rows) {
        py::list sums;
        for (const auto& sum : row.sums) sums.append(to_int(sum.words));
        list.append(sums);
    }
    return list;
}

py::tuple simulate_rounds(py::handle python_tables, Word seed, const std::vector<Word>& marks,
                          std::size_t threads, bool avx2, const py::object& progress) {
    const RoundTables tables = to_round_tables(python_tables);
    RoundCounts counts;
    run_interruptibly(progress, [&](Control& control) {
        counts = simulate(tables, seed, marks, threads, avx2, control);
    });
    py::object fault = py::none();
    if (const auto& found = counts.fault) {
        fault = py::make_tuple(static_cast<int>(found->kind), found->index, found->stops);
    }
    return py::make_tuple(counts.hits, counts.largest, from_sums(counts.bands),
                          from_sums(counts.part_wins), from_sums(counts.part_plays),
                          counts.triggers, from_sums(counts.stretches), fault);
}

}  // namespace

void bind_simulate(py::module_& module) {
    module.def("simulate", &simulate_rounds);
}

}  // namespace pyprobe::bindings
