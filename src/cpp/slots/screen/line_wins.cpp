#include "slots/screen/avx2.hpp"
#include "slots/screen/dispatch.hpp"
#include "slots/screen/line_rules.hpp"
#include "slots/screen/symbol_wins.hpp"

namespace pyprobe::slots {

namespace {

class LineReader final : public SymbolWins {
  public:
    LineReader(const SpinTables& tables, bool avx2)
        : reels_(tables.reels.size()), avx2_(avx2), gates_(tables), rules_(tables) {
        for (const auto& rows : tables.lines) {
            Line& line = lines_.emplace_back();
            for (std::size_t reel = 0; reel < reels_; ++reel) {
                line.rows[reel] = rows[reel];
                add_rows(line.cells, reel, Word{1} << rows[reel]);
            }
        }
    }

    void read(const Screen& screen, Reading& reading) override {
        with_vectors(avx2_, [&](auto vectors) {
            for (std::size_t block = 0; block < gates_.rows.size(); ++block) {
                for_each_bit(open_lines(vectors, gates_, screen, block), [&](std::size_t line) {
                    read_line(lines_[block * kBlockLines + line], screen, reading);
                });
            }
        });
    }

  private:
    struct Line {
        std::array<std::uint8_t, kMaxReels> rows{};
        CellSet cells;
    };

    void read_line(const Line& line, const Screen& screen, Reading& reading) {
        with_constant<5>(reels_, [&](auto reels) {
            const LineWins& found = rules_.read(
                reels, [&](std::size_t reel) { return screen[reel].cells[line.rows[reel]]; });
            for (const Win& win : found.wins) {
                reading.note(win.source, win.prize, win.cells & line.cells);
            }
        });
    }

    std::size_t reels_;
    bool avx2_;
    Gates gates_;
    LineRules rules_;
    std::vector<Line> lines_;
};

}  // namespace

std::unique_ptr<SymbolWins> line_wins(const SpinTables& tables, bool avx2) {
    return std::make_unique<LineReader>(tables, avx2);
}

}  // namespace pyprobe::slots
