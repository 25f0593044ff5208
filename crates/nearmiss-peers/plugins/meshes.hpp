// What FCL and Coal have in common: their trees are filled and refitted by the same calls.
#pragma once

#include <Eigen/Core>

#include "nearmiss.hpp"

inline std::vector<Eigen::Vector3d> points(const nearmiss::Mesh& mesh) {
  std::vector<Eigen::Vector3d> points;
  points.reserve(mesh.vertices.size());
  for (const auto& [x, y, z] : mesh.vertices) points.emplace_back(x, y, z);
  return points;
}

template <class Triangle, class Model>
void fill(Model& model, const nearmiss::Mesh& mesh) {
  std::vector<Triangle> triangles;
  triangles.reserve(mesh.triangles.size());
  for (const auto& [i, j, k] : mesh.triangles) triangles.emplace_back(i, j, k);
  model.beginModel(static_cast<unsigned>(triangles.size()), static_cast<unsigned>(mesh.vertices.size()));
  model.addSubModel(points(mesh), triangles);
  if (model.endModel() != 0) throw std::runtime_error("the library could not build its tree");
}

template <class Model>
void refit(Model& model, const nearmiss::Mesh& mesh) {
  if (!mesh.deforms) return;
  model.beginReplaceModel();
  model.replaceSubModel(points(mesh));
  // Top-down, which fits each volume to its triangles and not to its children.
  model.endReplaceModel(true, false);
}

inline Eigen::Matrix3d rotation(const nearmiss::Pose& pose) {
  return Eigen::Map<const Eigen::Matrix<double, 3, 3, Eigen::RowMajor>>(pose.rotation[0].data());
}

inline Eigen::Vector3d translation(const nearmiss::Pose& pose) { return Eigen::Vector3d(pose.translation.data()); }

inline nearmiss::Vec3 vec3(const Eigen::Vector3d& point) { return {point.x(), point.y(), point.z()}; }

// The volume that the scene asks for. `obbrss` uses only its box for a collision and only its swept rectangle for a
// distance, so either alone does the same tests on smaller nodes.
inline std::string volume_of(const nearmiss::Scene& scene) {
  const std::string& volume = scene.choice("volume");
  return volume != "auto" ? volume : scene.query == "distance" ? "rss" : "obb";
}

// Both libraries prune only what is within both `rel_err` and `abs_err`, so a bound that is not given must allow any
// error. Neither hands the two from a request on to its traversal node, which the caller must do.
template <class Request>
void allow_errors(Request& request, const nearmiss::Scene& scene) {
  const double relative = scene.number("rel_err"), absolute = scene.number("abs_err"), any = 1e300;
  request.rel_err = relative == 0 && absolute > 0 ? any : relative;
  request.abs_err = absolute == 0 && relative > 0 ? any : absolute;
}

// A lower bound on the distance between two axis-aligned boxes, the second of which is placed by R and T.
template <class Box>
double box_distance(const Eigen::Matrix3d& R, const Eigen::Vector3d& T, const Box& a, const Box& b) {
  const Eigen::Vector3d offset = R * b.center() + T - a.center(), of_a = (a.max_ - a.min_) / 2, of_b = (b.max_ - b.min_) / 2;
  const Eigen::Vector3d along_a = offset.cwiseAbs() - of_a - R.cwiseAbs() * of_b;
  const Eigen::Vector3d along_b = (R.transpose() * offset).cwiseAbs() - of_b - R.cwiseAbs().transpose() * of_a;
  return std::sqrt(std::max(along_a.cwiseMax(0).squaredNorm(), along_b.cwiseMax(0).squaredNorm()));
}

// A distance, and its points, which mean nothing once the meshes meet.
using Witness = std::pair<double, std::optional<std::array<nearmiss::Vec3, 2>>>;

template <class Result>
Witness witness(const Result& result) {
  std::optional<std::array<nearmiss::Vec3, 2>> points;
  if (result.min_distance > 0) points = {vec3(result.nearest_points[0]), vec3(result.nearest_points[1])};
  return std::pair(std::max(result.min_distance, 0.0), points);
}

// Two trees, of any volume.
struct Trees {
  virtual ~Trees() = default;
  virtual void update() = 0;
  // Up to `most` pairs of triangles that meet.
  virtual const std::vector<nearmiss::Pair>& collide(std::size_t sample, std::size_t most) = 0;
  virtual Witness distance(std::size_t sample) = 0;
};

// Declares the three queries.
inline void answer_with(nearmiss::Plugin& plugin, std::shared_ptr<Trees> (*build)(const nearmiss::Scene&)) {
  auto with = [build](auto ask) {
    return [build, ask](const nearmiss::Scene& scene) {
      auto pair = build(scene);
      return nearmiss::Following{[pair] { pair->update(); }, [pair, ask](std::size_t sample) -> decltype(auto) { return ask(*pair, sample); }};
    };
  };
  plugin.answer("intersect", "approximate", with([](Trees& pair, std::size_t i) { return !pair.collide(i, 1).empty(); }));
  plugin.answer("pairs", "approximate", with([](Trees& pair, std::size_t i) -> const auto& { return pair.collide(i, 1 << 30); }));
  plugin.answer("distance", "approximate", with([](Trees& pair, std::size_t i) { return pair.distance(i); }));
}
