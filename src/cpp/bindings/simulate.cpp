#include "slots/simulation/simulate.hpp"

#include <pybind11/stl.h>

#include "bindings/round_tables.hpp"
#include "bindings/slot_tables.hpp"
#include "slots/simulation/piece_sampler.hpp"

namespace pyprobe::bindings {

namespace {

using namespace slots::simulation;

template <typename Outcome>
Draw<Outcome> to_chances(py::handle chances) {
    return Draw<Outcome>(chances.cast<std::vector<std::pair<Outcome, Word>>>());
}

template <typename Convert>
auto unless_none(py::handle item, const Convert& convert) {
    return item.is_none() ? std::nullopt : std::optional(convert(item));
}

template <typename Enum>
Enum enum_field(py::handle record, const char* name) {
    return static_cast<Enum>(field<std::uint8_t>(record, name));
}

Drop to_drop(py::handle drop) {
    return {field<slots::Symbol>(drop, "symbol"), to_chances<std::size_t>(drop.attr("number")),
            field<std::vector<std::vector<std::size_t>>>(drop, "areas"),
            to_set(drop.attr("spare"))};
}

Reveal to_reveal(py::handle reveal) {
    return {to_set(reveal.attr("symbols")), to_chances<slots::Symbol>(reveal.attr("into")),
            enum_field<Reveal::Per>(reveal, "per"), field<Word>(reveal, "topic")};
}

template <typename Outcome>
CellDraw<Outcome> to_cell_draw(py::handle draw) {
    return {to_set(draw.attr("symbols")), to_chances<Outcome>(draw.attr("chances"))};
}

ReadingRule to_reading(py::handle reading) {
    const auto to_sets = [](py::handle sets) {
        return std::pair(to_set(sets[py::int_(0)]), to_set(sets[py::int_(1)]));
    };
    return {enum_field<ReadingRule::Kind>(reading, "kind"), each(reading.attr("sets"), to_sets),
            field<std::vector<std::size_t>>(reading, "reels")};
}

ScreenTables to_screens(py::handle screens) {
    return {
        .spin = to_tables(screens.attr("spin")),
        .independent = field<bool>(screens, "independent"),
        .drops = each(screens.attr("drops"), to_drop),
        .reveals = each(screens.attr("reveals"), to_reveal),
        .multipliers = each(screens.attr("multipliers"), to_cell_draw<slots::Symbol>),
        .values = each(screens.attr("values"), to_cell_draw<Number>),
        .readings = each(screens.attr("readings"), to_reading),
        .keeps_landed = field<bool>(screens, "keeps_landed"),
        .keeps_values = field<bool>(screens, "keeps_values"),
        .has_events = field<bool>(screens, "has_events"),
        .by_screen = field<bool>(screens, "by_screen"),
        .levels_last = field<bool>(screens, "levels_last"),
    };
}

AwardDigit to_digit(py::handle digit) {
    return {
        .place = field<Word>(digit, "place"),
        .radix = field<Word>(digit, "radix"),
        .kind = enum_field<AwardKind>(digit, "kind"),
        .index = field<std::size_t>(digit, "table"),
        .part = field<std::size_t>(digit, "part"),
        .trigger = field<std::size_t>(digit, "trigger"),
        .scale = field<Word>(digit, "scale"),
        .starts = field<std::vector<std::pair<std::size_t, std::size_t>>>(digit, "starts"),
    };
}

Variant to_variant(py::handle variant) {
    return {
        .weight = field<Word>(variant, "weight"),
        .screens = field<std::size_t>(variant, "screens"),
        .scale = field<Word>(variant, "scale"),
        .awards = each(variant.attr("awards"), to_digit),
        .own_spins = unless_none(variant.attr("own_spins"), to_digit),
        .win_scale = field<Word>(variant, "win_scale"),
        .screen_events = field<std::size_t>(variant, "screen_events"),
        .spin_events = field<std::size_t>(variant, "spin_events"),
        .by_readings = field<bool>(variant, "by_readings"),
    };
}

Hold to_hold(py::handle hold) {
    return {to_set(hold.attr("symbols")), each(hold.attr("expanding"), to_set),
            field<bool>(hold, "from_trigger"), field<int>(hold, "move")};
}

Program to_program(py::handle program) {
    const auto to_instruction = [](py::handle instruction) {
        const auto [code, target, a, b] = instruction.cast<std::array<std::uint32_t, 4>>();
        return Instruction{static_cast<Instruction::Code>(code), target, a, b};
    };
    return {each(program.attr("instructions"), to_instruction),
            field<std::vector<Number>>(program, "registers"),
            each(program.attr("draws"), to_chances<Number>),
            field<std::size_t>(program, "first_reading")};
}

Mode to_mode(py::handle mode) {
    return {
        .variants = each(mode.attr("variants"), to_variant),
        .max_spins = field<Word>(mode, "max_spins"),
        .counters = each(mode.attr("counters"), to_chances<Number>),
        .hold = unless_none(mode.attr("hold"), to_hold),
        .program = to_program(mode.attr("program")),
        .conditions = field<std::optional<std::size_t>>(mode, "conditions"),
    };
}

Cycles to_cycles(py::handle cycles) {
    return {field<std::optional<std::vector<Number>>>(cycles, "home"),
            field<Word>(cycles, "warm_up"), field<Word>(cycles, "longest")};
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

template <typename Numbers>
py::list from_wides(const Numbers& numbers) {
    py::list list;
    for (const auto& number : numbers) list.append(to_int(number.words));
    return list;
}

template <typename Sums>
py::list from_sums(const std::vector<Sums>& rows) {
    py::list list;
    for (const Sums& row : rows) list.append(from_wides(row.sums));
    return list;
}

py::tuple simulate_rounds(py::handle python_tables, Word seed, const std::vector<Word>& marks,
                          std::size_t threads, int simd, const py::object& progress) {
    const RoundTables tables = to_round_tables(python_tables);
    Simulated result;
    run_interruptibly(progress, [&](Control& control) {
        result = simulate(tables, seed, marks, threads, to_simd(simd), control);
    });
    py::list sections;
    for (const RoundSums& sums : result.sections) {
        sections.append(py::make_tuple(sums.hits, sums.largest, from_sums(sums.bands),
                                       from_sums(sums.part_wins), from_wides(sums.part_losses),
                                       from_sums(sums.part_plays), sums.triggers,
                                       from_sums(sums.stretches), from_sums(sums.cycles)));
    }
    return py::make_tuple(sections, from_fault(result.fault));
}

py::tuple trace(py::handle python_tables, Word seed, Word block, Word first, Word end, int simd) {
    const RoundTables tables = to_round_tables(python_tables);
    std::vector<std::vector<Number>> trail;
    std::optional<Fault> fault;
    run_interruptibly(py::none(), [&](Control& control) {
        try {
            trail = trace_counters(tables, seed, block, first, end, to_simd(simd), control);
        } catch (const Fault& found) {
            fault = found;
        }
    });
    return py::make_tuple(trail, from_fault(fault));
}

Marked to_marked(py::handle marked) {
    return each(marked, [](py::handle of_mode) { return each(of_mode, to_set); });
}

auto chances_of_strata(py::handle tables, py::handle marked, int simd) {
    return strata_chances(to_round_tables(tables), to_marked(marked), to_simd(simd));
}

SampleJob to_sample_job(py::handle job) {
    const auto [mode, spins, factor] = field<std::tuple<std::size_t, Word, Word>>(job, "piece");
    return {
        .piece = {mode, spins, factor},
        .variant = field<std::size_t>(job, "variant"),
        .stratum = field<std::optional<std::size_t>>(job, "stratum"),
        .has_controls = field<bool>(job, "has_controls"),
        .seed = field<Word>(job, "seed"),
        .samples = field<Word>(job, "samples"),
        .share = field<double>(job, "share"),
    };
}

py::tuple sample(py::handle python_tables, py::handle python_marked,
                 const std::vector<bool>& by_spin, py::handle python_jobs, std::size_t threads,
                 int simd, const py::object& progress) {
    const RoundTables tables = to_round_tables(python_tables);
    const Marked marked = to_marked(python_marked);
    const std::vector<SampleJob> jobs = each(python_jobs, to_sample_job);
    Sampled result;
    run_interruptibly(progress, [&](Control& control) {
        result = sample_pieces(tables, marked, by_spin, jobs, threads, to_simd(simd), control);
    });
    py::list all_sums;
    for (const TermSums& sums : result.jobs) {
        py::list started;
        for (const auto& [piece, term] : sums.started) {
            started.append(py::make_tuple(term, piece.mode, piece.spins, piece.factor));
        }
        py::list products;
        for (const auto& row : sums.products) products.append(from_wides(row));
        all_sums.append(
            py::make_tuple(started, from_wides(sums.sums), from_wides(sums.squares), products));
    }
    return py::make_tuple(all_sums, from_fault(result.fault));
}

}  // namespace

RoundTables to_round_tables(py::handle tables) {
    return {
        .screens = each(tables.attr("screens"), to_screens),
        .modes = each(tables.attr("modes"), to_mode),
        .draws = each(tables.attr("draws"), to_draw),
        .bonuses = each(tables.attr("bonuses"), to_bonus),
        .parts = field<std::size_t>(tables, "parts"),
        .triggers = field<std::size_t>(tables, "triggers"),
        .plain_factor = field<Word>(tables, "plain_factor"),
        .band_starts = field<std::vector<Word>>(tables, "band_starts"),
        .cap = field<Word>(tables, "cap"),
        .cycles = unless_none(tables.attr("cycles"), to_cycles),
    };
}

py::object from_fault(const std::optional<Fault>& fault) {
    if (!fault) return py::none();
    return py::make_tuple(static_cast<int>(fault->kind), fault->index, fault->detail, fault->stops,
                          fault->registers);
}

void bind_simulate(py::module_& module) {
    module.def("strata_chances", &chances_of_strata);
    module.def("sample_pieces", &sample);
    module.def("simulate", &simulate_rounds);
    module.def("trace_counters", &trace);
}

}  // namespace pyprobe::bindings
