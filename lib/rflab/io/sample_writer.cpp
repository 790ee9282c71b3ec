#include <charconv>

#include "rflab/core/parallel.hpp"
#include "rflab/io/internal/data_formats.hpp"
#include "rflab/io/recording.hpp"

namespace rflab {
namespace {

void write_table(const AtomicFileWriter& file, const MatrixF& samples, std::string_view stem,
                 char separator) {
  const size_t columns = samples.shape(1);
  std::string heading;
  for (size_t j = 1; j <= columns; ++j)
    heading += std::format("{}_{}{}", stem, j, j < columns ? separator : '\n');
  file.append(heading);
  constexpr size_t piece = 1U << 15U, pieces = 16;  // of values, formatted side by side
  for (size_t start = 0; start < samples.size(); start += pieces * piece) {
    const auto format_piece = [&](size_t index) {
      std::string text;
      std::array<char, 32> digits{};
      const size_t begin = start + index * piece;
      for (size_t i = begin; i < std::min(samples.size(), begin + piece); ++i) {
        text.append(digits.data(),
                    std::to_chars(digits.begin(), digits.end(), samples.flat(i)).ptr);
        text += (i + 1) % columns == 0 ? '\n' : separator;
      }
      return text;
    };
    for (const std::string& text : parallel_map(pieces, format_piece)) file.append(text);
  }
}

}  // namespace

bool can_write_samples(const Path& path) {
  return std::ranges::contains(std::array{".npy", ".csv", ".tsv", ".wav"}, get_extension(path));
}

void write_samples(const AtomicFileWriter& file, const MatrixF& samples, std::string_view stem,
                   double sample_rate) {
  const std::string extension = get_extension(file.destination());
  if (extension == ".npy") return write_npy(file, samples);
  if (extension == ".wav") return write_wav(file, samples, sample_rate);
  write_table(file, samples, stem, extension == ".tsv" ? '\t' : ',');
}

}  // namespace rflab
