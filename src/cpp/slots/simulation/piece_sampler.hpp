// Sampling the pieces of a round apart: paid spins, free spins and whole features.
#pragma once

#include <map>

#include "slots/simulation/round_player.hpp"
#include "support/cpu.hpp"

namespace pyprobe::slots::simulation {

// So many independent plays of a piece.
struct SampleJob {
    Piece piece;
    std::size_t variant;  // It matters only with a stratum.
    std::optional<std::size_t> stratum;
    bool has_controls;
    Word seed;
    Word samples;
    double share;  // Of the progress.
};

// Exact sums of the terms of some samples, and of their products. Terms 2m and 2m + 1 are the win
// and the spins of mode m. Then come the wins and the weights of the Controls, and the numbers of
// the pieces that they start.
struct TermSums {
    explicit TermSums(std::size_t modes);

    std::size_t term_of(const Piece& piece);
    Wide<3>& product(std::size_t a, std::size_t b);
    void add(const TermSums& other);

    std::map<Piece, std::size_t> started;  // With its term.
    std::vector<Wide<3>> sums;
    std::vector<Wide<3>> squares;
    std::vector<std::vector<Wide<3>>> products;  // With the lower terms, as far as any was seen.
};

struct Sampled {
    std::vector<TermSums> jobs;
    std::optional<Fault> fault;
};

// For each mode and variant that has strata, the symbols whose number makes them.
using Marked = std::vector<std::vector<SymbolSet>>;

// By mode, variant and stratum.
std::vector<std::vector<std::vector<double>>> strata_chances(const RoundTables& tables,
                                                             const Marked& marked, Simd simd);

// `by_spin` says of each mode whether its spins are independent, and so pieces of their own.
Sampled sample_pieces(const RoundTables& tables, const Marked& marked,
                      const std::vector<bool>& by_spin, const std::vector<SampleJob>& jobs,
                      std::size_t threads, Simd simd, Control& control);

}  // namespace pyprobe::slots::simulation
