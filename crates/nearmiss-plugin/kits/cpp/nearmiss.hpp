// Makes a C++ program a backend of nearmiss. It needs C++17 and POSIX, on a little-endian processor.
//
// Declare parameters and queries on a Plugin, and return its serve(). A query's function builds whatever it needs
// from the Scene, and returns another function, which answers one sample by its index. Both are timed here.
// An answer is a number or a bool, or any nesting of them in containers, pairs, tuples and optionals.
// If that function also takes `auto& counts`, it can count its tests. That costs nothing while it is timed.
// Whatever the program prints goes to standard error.
#pragma once

#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

namespace nearmiss {

using Vec3 = std::array<double, 3>;
using Pair = std::array<std::uint32_t, 2>;

struct Box {
  Vec3 min, max;
};

struct Mesh {
  // In a convex scene: "hull", "box", "sphere", "ellipsoid", "capsule", "cylinder" or "cone". Only the first two have triangles.
  std::string shape;
  Vec3 sizes{};  // A box's sides, the radii, or the radius and the length.
  std::vector<Vec3> vertices;  // In the current frame. Some may belong to no triangle.
  std::vector<Vec3> next;      // For `impacts`: in the frame after it.
  std::vector<std::array<std::uint32_t, 3>> triangles;
  bool deforms = false;

  Box bounds(std::size_t triangle) const {
    const auto& [i, j, k] = triangles[triangle];
    Box box;
    for (int x = 0; x < 3; ++x) std::tie(box.min[x], box.max[x]) = std::minmax({vertices[i][x], vertices[j][x], vertices[k][x]});
    return box;
  }

  Box bounds() const {
    Box all = bounds(0);
    for (std::size_t triangle = 1; triangle < triangles.size(); ++triangle) {
      const Box box = bounds(triangle);
      for (int x = 0; x < 3; ++x) all.min[x] = std::min(all.min[x], box.min[x]), all.max[x] = std::max(all.max[x], box.max[x]);
    }
    return all;
  }
};

// Places B in A's frame.
struct Pose {
  std::array<Vec3, 3> rotation;  // Row by row.
  Vec3 translation;

  // The oracle's own bits, if the compiler fuses no operations: -ffp-contract=off.
  Vec3 apply(const Vec3& p) const {
    auto row = [&](int i) { return rotation[i][0] * p[0] + rotation[i][1] * p[1] + rotation[i][2] * p[2] + translation[i]; };
    return {row(0), row(1), row(2)};
  }
};

// It outlives whatever is built from it. What its kind does not have is empty.
struct Scene {
  std::string query;
  std::size_t samples = 0, threads = 1;
  std::uint64_t seed = 0;
  double margin = 0;
  Mesh a, b;
  std::vector<Box> boxes;  // In the current frame.
  // Each of these has an item for every sample.
  std::vector<Pose> poses;
  std::vector<Vec3> points, velocities, spins;
  std::vector<std::array<Vec3, 8>> quartets;  // Four vertices at time 0, and then at time 1.
  std::map<std::string, std::string> settings;

  const std::string& choice(const std::string& name) const {
    if (!settings.count(name)) throw std::logic_error("no parameter `" + name + "` is declared");
    return settings.at(name);
  }
  double number(const std::string& name) const { return std::strtod(choice(name).c_str(), nullptr); }
  std::uint32_t integer(const std::string& name) const { return static_cast<std::uint32_t>(number(name)); }
  bool flag(const std::string& name) const { return choice(name) == "true"; }
};

// Throw it from a build to refuse the scene. That is no failure.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The work of one sample. Add to it with +=.
template <class Number = unsigned long long>
struct Counts {
  Number volume_tests{}, triangle_tests{}, support_calls{}, iterations{};
};

// Where the geometry changes, the build is repeated in every frame, unless it returns Following{update, ask}.
// Then update() is called instead, once the Scene shows the new frame.
template <class Update, class Ask>
struct Following {
  Update update;
  Ask ask;
};
template <class Update, class Ask>
Following(Update, Ask) -> Following<Update, Ask>;

namespace detail {

template <class T> constexpr bool follows = false;
template <class Update, class Ask> constexpr bool follows<Following<Update, Ask>> = true;
template <class T> T& asker(T& ask) { return ask; }
template <class Update, class Ask> Ask& asker(Following<Update, Ask>& following) { return following.ask; }
template <class T> constexpr bool is_optional = false;
template <class T> constexpr bool is_optional<std::optional<T>> = true;
template <class T, class = void> constexpr bool is_range = false;
template <class T> constexpr bool is_range<T, std::void_t<decltype(std::begin(std::declval<const T&>()))>> = true;

template <class T>
void put(std::FILE* out, const T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    std::fprintf(out, " %.17g", static_cast<double>(value));
  } else if constexpr (is_optional<T>) {
    if (value) put(out, *value);
  } else if constexpr (is_range<T>) {
    for (const auto& item : value) put(out, item);
  } else {
    std::apply([&](const auto&... items) { (put(out, items), ...); }, value);
  }
}

// What the timed passes count with.
struct Nothing {
  template <class T> void operator+=(T) {}
};

template <class Ask, class Number = Nothing>
decltype(auto) answer(Ask& ask, std::size_t sample, Counts<Number>&& counts = {}) {
  if constexpr (std::is_invocable_v<Ask&, std::size_t>) return ask(sample);
  else return ask(sample, counts);
}

template <class Work>
long long nanoseconds(Work&& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration_cast<std::chrono::nanoseconds>(std::chrono::steady_clock::now() - start).count();
}

// Keeps the compiler from dropping an answer that nobody reads.
template <class T>
void keep(const T& answer) {
  asm volatile("" : : "g"(&answer) : "memory");
}

inline long long heap_bytes() {
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
  const auto heap = mallinfo2();
  return static_cast<long long>(heap.uordblks + heap.hblkhd);
#else
  return 0;
#endif
}

// A scene with all its frames.
struct Stage {
  Scene scene;
  std::vector<Vec3> frames_of_a, frames_of_b;
  std::vector<Box> boxes;

  bool has_frames() const { return scene.a.deforms || scene.b.deforms || !boxes.empty(); }

  void show(std::size_t frame) {
    auto copy = [](const auto& all, std::size_t size, std::size_t index, auto& into) {
      if (!all.empty()) into.assign(all.begin() + index * size, all.begin() + (index + 1) * size);
    };
    copy(frames_of_a, scene.a.vertices.size(), frame, scene.a.vertices);
    copy(frames_of_b, scene.b.vertices.size(), frame, scene.b.vertices);
    copy(boxes, boxes.size() / scene.samples, frame, scene.boxes);
    if (scene.query == "impacts") copy(frames_of_a, scene.a.vertices.size(), frame + 1, scene.a.next);
  }

  void read(const std::string& name, std::size_t bytes) {
    auto fill = [&](auto& into) {
      into.resize(bytes / sizeof(into[0]));
      std::cin.read(reinterpret_cast<char*>(into.data()), static_cast<std::streamsize>(bytes));
    };
    Mesh& mesh = name[0] == 'a' ? scene.a : scene.b;
    if (name == "a.vertices" || name == "b.vertices") fill(mesh.vertices);
    else if (name == "a.triangles" || name == "b.triangles") fill(mesh.triangles);
    else if (name == "a.frames" || name == "b.frames") fill(name[0] == 'a' ? frames_of_a : frames_of_b), mesh.deforms = true;
    else if (name == "a.convex" || name == "b.convex") {
      std::vector<double> numbers;
      fill(numbers);
      mesh.shape = std::array{"hull", "box", "sphere", "ellipsoid", "capsule", "cylinder", "cone"}.at(static_cast<std::size_t>(numbers.at(0)));
      mesh.sizes = {numbers.at(1), numbers.at(2), numbers.at(3)};
    }
    else if (name == "poses") fill(scene.poses);
    else if (name == "points") fill(scene.points);
    else if (name == "velocities") fill(scene.velocities);
    else if (name == "spins") fill(scene.spins);
    else if (name == "quartets") fill(scene.quartets);
    else if (name == "boxes") fill(boxes);
    else if (name == "margin") std::cin.read(reinterpret_cast<char*>(&scene.margin), sizeof(double));
    else std::cin.ignore(static_cast<std::streamsize>(bytes));
  }
};

// Serves a request with one query's own types, so that no virtual call is timed.
template <class Build>
struct Server {
  Build build;
  std::shared_ptr<std::optional<std::invoke_result_t<Build&, const Scene&>>> ask = nullptr;

  long long operator()(const std::string& request, Stage& stage, std::FILE* out) {
    const Scene& scene = stage.scene;
    if (request == "drop") return ask = nullptr, 0;
    if (request == "build") {
      ask = std::make_shared<typename decltype(ask)::element_type>();
      return nanoseconds([&] { ask->emplace(build(scene)); });
    }
    auto& held = *ask;
    if (request == "time") return nanoseconds([&] { for (std::size_t i = 0; i < scene.samples; ++i) keep(answer(asker(*held), i)); });
    const bool is_idle = request == "counts" && std::is_invocable_v<decltype(asker(*held)), std::size_t>;
    for (std::size_t sample = 0; sample < scene.samples; ++sample) {
      long long update = 0;
      if (stage.has_frames() && !is_idle) {
        stage.show(sample);
        update = nanoseconds([&] {
          if constexpr (follows<std::decay_t<decltype(*held)>>) held->update();
          else held.emplace(build(scene));
        });
      }
      if (request == "times") {
        std::fprintf(out, "time %lld %lld\n", nanoseconds([&] { keep(answer(asker(*held), sample)); }), update);
      } else if (request == "counts") {
        Counts<> counts;
        if (!is_idle) keep(answer(asker(*held), sample, std::move(counts)));
        std::fprintf(out, "count %llu %llu %llu %llu\n", counts.volume_tests, counts.triangle_tests, counts.support_calls, counts.iterations);
      } else {
        const auto& given = answer(asker(*held), sample);
        std::fputs("answer", out), put(out, given), std::fputs("\n", out);
      }
    }
    return 0;
  }
};

}  // namespace detail

// Make it before anything is printed, since it takes standard output for itself.
class Plugin {
 public:
  explicit Plugin(const std::string& summary, const std::string& version = "") : out_(fdopen(dup(1), "w")) {
    dup2(2, 1);
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    line("summary", summary).line("version", version);
  }

  Plugin& citation(const std::string& paper) { return line("citation", paper); }
  // One way in which it differs from that paper. Reports print it.
  Plugin& departure(const std::string& text) { return line("departure", text); }
  // A `randomized` one is run with `measure.seeds` seeds.
  Plugin& family(const std::string& name) { return line("family", name); }

  // The kinds of scene on which it answers, as in "pair convex". Without this, `overlap` and `within` are asked of pairs.
  Plugin& scenes(const std::string& kinds) { return line("scenes", kinds); }

  Plugin& flag(const std::string& name, bool usual, const std::string& help) {
    return line("flag", name, usual ? "true" : "false", help);
  }
  Plugin& integer(const std::string& name, std::uint32_t usual, std::uint32_t least, std::uint32_t most, const std::string& help) {
    return line("integer", name, usual, least, most, help);
  }
  Plugin& number(const std::string& name, double usual, double least, double most, const std::string& help) {
    return line("number", name, usual, least, most, help);
  }
  // `words` has commas between them, as in "fast,tight".
  Plugin& choice(const std::string& name, const std::string& usual, const std::string& words, const std::string& help) {
    return line("choice", name, usual, words, help);
  }
  // The latest parameter bears on these queries alone, as in "intersect pairs".
  Plugin& only(const std::string& queries) { return line("only", queries); }

  // `guarantee` is "exact", "conservative", "sound" or "approximate".
  template <class Build>
  Plugin& answer(const std::string& query, const std::string& guarantee, Build build) {
    servers_[query] = detail::Server<Build>{std::move(build)};
    return line("query", query, guarantee);
  }

  int serve() {
    if (isatty(0)) return std::fputs("This is a plug-in of nearmiss. Name it in an experiment.\n", stderr), 2;
    for (std::string text; std::getline(std::cin, text); std::fflush(out_)) {
      try {
        handle(std::istringstream(text));
      } catch (const Unsupported& refusal) {
        std::fprintf(out_, "unsupported %s\n", one_line(refusal.what()).c_str());
      }
    }
    return 0;
  }

 private:
  static std::string one_line(std::string text) { return std::replace(text.begin(), text.end(), '\n', ' '), text; }

  template <class... Words>
  Plugin& line(const char* keyword, const Words&... words) {
    std::ostringstream text;
    text.precision(17);
    ((text << ' ' << words), ...);
    description_ << keyword << one_line(text.str()) << '\n';
    return *this;
  }

  void handle(std::istringstream words) {
    std::string request, name;
    std::size_t bytes = 0;
    Scene& scene = stage_.scene;
    auto call = [&](const std::string& what) { return servers_.at(scene.query)(what, stage_, out_); };
    words >> request;
    if (request == "hello") {
      int newest = 1;
      words >> newest;
      std::fprintf(out_, "protocol %d\n%send\n", std::min(newest, 2), description_.str().c_str());
    } else if (request == "scene") {
      if (!scene.query.empty()) call("drop");
      stage_ = {};
      words >> scene.query >> scene.samples >> scene.seed >> scene.threads;
    } else if (request == "set") {
      words >> name;
      words >> scene.settings[name];
    } else if (request == "array") {
      words >> name >> bytes;
      stage_.read(name, bytes);
    } else if (request == "build") {
      call("drop"), stage_.show(0);
      const long long before = detail::heap_bytes(), time = call(request);
      memory_ = std::max(0LL, detail::heap_bytes() - before);
      std::fprintf(out_, "built %lld\n", time);
    } else if (request == "memory") {
      std::fprintf(out_, "memory %lld\n", memory_);
    } else if (request == "floor") {
      std::fputs("floor 0\n", out_);
    } else if (request == "time") {
      std::fprintf(out_, "time %lld\n", call(request));
    } else {
      call(request), std::fputs("end\n", out_);
    }
  }

  std::FILE* out_;
  std::ostringstream description_;
  detail::Stage stage_;
  std::map<std::string, std::function<long long(const std::string&, detail::Stage&, std::FILE*)>> servers_;
  long long memory_ = 0;
};

}  // namespace nearmiss
