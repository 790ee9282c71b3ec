#include "rflab/report/internal/gallery.hpp"

#include <ranges>

#include "rflab/core/text.hpp"
#include "rflab/plot/gnuplot.hpp"
#include "rflab/report/internal/html.hpp"

namespace rflab::report {
namespace {

std::string figure_html(const Exhibit& exhibit, const std::string& png) {
  const auto& [id, status, figure] = exhibit;
  const std::string title = figure.title.empty() ? "" : "**" + markdown_text(figure.title) + ".** ";
  return std::format(
      R"(<figure id="{0}/{1}"><div class="picture" tabindex="0"><img alt="{2}" src="{3}"></div>
<figcaption>{4}<p class="origin"><code>{5}</code> · <a href="{0}/data.h5">{0}/data.h5</a> ·
<a href="{0}/{1}.gp">{1}.gp</a></p></figcaption></figure>
)",
      escaped(status->experiment->id), escaped(figure.name), escaped(figure.title),
      data_url(png, "image/png"), html_of(title + figure.caption),
      escaped(status->spec.format_command(*status->experiment)));
}

}  // namespace

Gallery gallery_of(const RunEvaluation& evaluation) {
  Gallery gallery;
  for (const ResultStatus& status : evaluation.statuses) {
    const Experiment& experiment = *status.experiment;
    if (!status.is_current() || experiment.draw == nullptr) continue;
    const StoredResult stored =
        read_result(evaluation.directory / experiment.id, Parts::everything);
    for (Figure& figure : experiment.draw(stored.result))
      gallery.push_back({experiment.id + "/" + figure.name, &status, std::move(figure)});
  }
  return gallery;
}

std::map<std::string, std::string> figures_html(const Gallery& gallery, const Path& results) {
  const std::vector figures(std::from_range, gallery | std::views::transform(&Exhibit::figure));
  const auto pngs = render_cached(figures, {.title = false}, results / ".report-pictures");
  std::map<std::string, std::string> html;
  for (const auto& [exhibit, png] : std::views::zip(gallery, pngs))
    html[exhibit.id] = figure_html(exhibit, png);
  return html;
}

}  // namespace rflab::report
