// Answers with what it was sent, so that a test can see what arrived. echo.py does the same.
#include "nearmiss.hpp"

using nearmiss::Scene;
using Index = std::size_t;

int main() {
  nearmiss::Plugin plugin("echo");
  std::cout << "not for the protocol" << std::endl;
  plugin.number("factor", 1, 0, 2, "Scales a distance").only("distance");
  plugin.answer("broad-phase", "exact", [](const Scene& scene) {
    auto boxes = std::make_shared<std::vector<nearmiss::Box>>();
    return nearmiss::Following{[&scene, boxes] { *boxes = scene.boxes; }, [boxes](Index) {
      std::vector<std::pair<Index, Index>> pairs;
      for (Index i = 0; i < boxes->size(); ++i)
        for (Index j = 0; j < i; ++j) {
          const auto &a = (*boxes)[i], &b = (*boxes)[j];
          auto meet = [&](int x) { return a.min[x] <= b.max[x] && b.min[x] <= a.max[x]; };
          if (meet(0) && meet(1) && meet(2)) pairs.emplace_back(i, j);
        }
      return pairs;
    }};
  });
  plugin.answer("distance", "approximate", [](const Scene& s) {
    return [&s, vertex = s.b.vertices[s.b.triangles.back()[2]]](Index i) { return s.poses[i].apply(vertex)[1] * s.number("factor"); };
  });
  plugin.answer("signed-distance", "approximate", [](const Scene& s) {
    return [&s](Index i) { return std::tuple(s.points[i][0], nearmiss::Vec3{0, 0, 1}); };
  });
  plugin.answer("first-contact", "approximate", [](const Scene& s) {
    return [&s](Index i) { return i ? std::optional(s.velocities[i][0] + s.spins[i][2]) : std::nullopt; };
  });
  plugin.answer("edge-edge", "approximate", [](const Scene& s) {
    return [&s](Index i) { return s.quartets[i][7][2] > s.quartets[i][0][2]; };
  });
  plugin.answer("impacts", "approximate", [](const Scene& s) {
    return [&s](Index) { return std::vector<std::array<int, 5>>(s.a.next[0] < s.a.vertices[0], {0, 1, 2, 3, 4}); };
  });
  plugin.answer("within", "approximate", [](const Scene& s) { return [&s](Index i) { return i < s.margin; }; });
  plugin.answer("separation", "approximate", [](const Scene& s) {
    return [&s](Index) { return s.a.sizes[1] + static_cast<double>(s.a.shape.size() + s.b.triangles.size()); };
  });
  return plugin.serve();
}
