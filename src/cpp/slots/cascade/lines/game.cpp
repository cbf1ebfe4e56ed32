#include "slots/cascade/lines/game.hpp"

#include <tuple>

namespace pyprobe::slots::cascade {

namespace {

std::vector<Word> weight_bits(std::span<const Column> columns, std::size_t set_words) {
    Word used = 0;
    for (const Column& column : columns) used |= column.weight;
    std::vector<Word> words;
    for_each_bit(used, [&](std::size_t bit) {
        words.push_back(Word{1} << bit);
        const std::size_t first = words.size();
        words.resize(first + set_words);
        for (std::size_t at = 0; at < columns.size(); ++at) {
            words[first + at / 64] |= ((columns[at].weight >> bit) & 1) << (at % 64);
        }
    });
    return words;
}

std::vector<Block> blocks_of(const Columns& columns, std::size_t set_words) {
    std::vector<Block> blocks;
    for (Range range; range.end < columns.size(); range.first = range.end) {
        while (range.end < columns.size() && range.size() < 64 * set_words &&
               columns[range.end].rows == columns[range.first].rows) {
            ++range.end;
        }
        const auto members = std::span(columns).subspan(range.first, range.size());
        blocks.push_back({range, weight_bits(members, set_words)});
    }
    return blocks;
}

std::vector<Symbol> symbols_of(const Columns& columns, const Reel& reel) {
    SymbolSet shown;
    for (const Symbol symbol : reel.strip) shown[symbol] = true;
    for (const Column& column : columns) {
        for (const Symbol symbol : column.shown()) shown[symbol] = true;
    }
    std::vector<Symbol> symbols;
    for (std::size_t symbol = 1; symbol < kMaxSymbols; ++symbol) {
        if (shown[symbol]) symbols.push_back(static_cast<Symbol>(symbol));
    }
    return symbols;
}

}  // namespace

LineGame::LineGame(const SpinTables& spin, const std::vector<Columns>& reels, std::size_t set_words)
    : tables(spin), probes(spin) {
    for (const ProbeLayer& layer : probes.layers) {
        const std::size_t reel = layer.reel;
        Columns columns = reels[reel];
        std::ranges::sort(columns, [](const Column& a, const Column& b) {
            return std::tie(a.rows, a.cells, a.stop) < std::tie(b.rows, b.cells, b.stop);
        });
        layers.push_back({reel, columns, blocks_of(columns, set_words),
                          symbols_of(columns, tables.reels[reel])});
    }
}

}  // namespace pyprobe::slots::cascade
