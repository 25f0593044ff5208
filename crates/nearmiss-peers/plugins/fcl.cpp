// The Flexible Collision Library as a plug-in.
//
// On `rss`, `aabb` and `kdop`, fcl::collide copies both models, moves their vertices and builds the trees again, and so
// does fcl::distance on `aabb`. The traversal nodes here take the pose as FCL's oriented nodes do, and leave the trees alone.

// FCL is all templates, but its headers mark them `extern`, so that they come from the installed library. For
// `nearmiss peers --native`, those that meshes need lose the mark, and are compiled here.
#ifdef NEARMISS_NATIVE
#include <Eigen/Dense>
#include <Eigen/StdVector>
#include <bitset>
#include <deque>
#include <iomanip>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <queue>
#include <random>
#include <set>

#include "meshes.hpp"
#define extern
#include <fcl/narrowphase/detail/traversal/collision/mesh_collision_traversal_node.h>
#include <fcl/narrowphase/detail/traversal/collision_node.h>
#include <fcl/narrowphase/detail/traversal/distance/mesh_distance_traversal_node.h>
#undef extern
#endif

#include <fcl/fcl.h>

#include "meshes.hpp"

namespace {

using Eigen::Matrix3d, Eigen::Vector3d;

template <class Volume, class... Others>
constexpr bool is_one_of = (std::is_same_v<Volume, Others> || ...);

// Whether two volumes may meet, the second of which is placed by R and T.
bool meet(const Matrix3d& R, const Vector3d& T, const fcl::RSSd& a, const fcl::RSSd& b) { return fcl::overlap(R, T, a, b); }

template <class Box>
bool boxes_meet(const Matrix3d& R, const Vector3d& T, const Box& a, const Box& b) {
  auto half = [](const Box& box) { return Vector3d(box.width() / 2, box.height() / 2, box.depth() / 2); };
  return !fcl::obbDisjoint<double>(R, R * b.center() + T - a.center(), half(a), half(b));
}

bool meet(const Matrix3d& R, const Vector3d& T, const fcl::AABBd& a, const fcl::AABBd& b) { return boxes_meet(R, T, a, b); }

// FCL can shift a k-DOP, but not turn one. So for a turned one, A's is set against that of the corners of B's box.
template <std::size_t K>
bool meet(const Matrix3d& R, const Vector3d& T, const fcl::KDOPd<K>& a, const fcl::KDOPd<K>& b) {
  if (R == Matrix3d::Identity()) return a.overlap(fcl::translate(b, T));
  if (!boxes_meet(R, T, a, b)) return false;
  fcl::KDOPd<K> around;
  for (int corner = 0; corner < 8; ++corner) {
    auto end = [&](int axis) { return b.dist(axis + (corner >> axis & 1) * K / 2); };
    around += Vector3d(R * Vector3d(end(0), end(1), end(2)) + T);
  }
  return a.overlap(around);
}

// The node that fcl::collide would choose.
template <class Volume>
using OrientedNode = std::conditional_t<is_one_of<Volume, fcl::OBBd>, fcl::detail::MeshCollisionTraversalNodeOBB<double>,
                                        std::conditional_t<is_one_of<Volume, fcl::kIOSd>, fcl::detail::MeshCollisionTraversalNodekIOS<double>,
                                                           fcl::detail::MeshCollisionTraversalNodeOBBRSS<double>>>;

template <class Volume>
struct CollisionNode : fcl::detail::MeshCollisionTraversalNode<Volume> {
  Matrix3d R;
  Vector3d T;

  bool BVTesting(int i, int j) const override { return !meet(R, T, this->model1->getBV(i).bv, this->model2->getBV(j).bv); }

  void leafTesting(int i, int j) const override {
    fcl::detail::meshCollisionOrientedNodeLeafTesting(i, j, this->model1, this->model2, this->vertices1, this->vertices2, this->tri_indices1,
                                                      this->tri_indices2, R, T, this->tf1, this->tf2, false, this->cost_density,
                                                      this->num_leaf_tests, this->request, *this->result);
  }
};

template <class Volume>
struct DistanceNode : fcl::detail::MeshDistanceTraversalNode<Volume> {
  Matrix3d R;
  Vector3d T;

  double BVTesting(int i, int j) const override {
    const Volume &a = this->model1->getBV(i).bv, &b = this->model2->getBV(j).bv;
    if constexpr (is_one_of<Volume, fcl::AABBd>) return box_distance(R, T, a, b);
    else return fcl::distance(R, T, a, b);
  }

  void leafTesting(int i, int j) const override {
    fcl::detail::meshDistanceOrientedNodeLeafTesting(i, j, this->model1, this->model2, this->vertices1, this->vertices2, this->tri_indices1,
                                                     this->tri_indices2, R, T, false, this->num_leaf_tests, this->request, *this->result);
  }
};

template <class Volume>
class TreesOf : public Trees {
 public:
  explicit TreesOf(const nearmiss::Scene& scene) : scene_(scene) {
    using namespace fcl::detail;
    const std::string& split = scene.choice("split");
    const auto rule = split == "mean" ? SPLIT_METHOD_MEAN : split == "median" ? SPLIT_METHOD_MEDIAN : SPLIT_METHOD_BV_CENTER;
    a_.bv_splitter = b_.bv_splitter = std::make_shared<BVSplitter<Volume>>(rule);
    fill<fcl::Triangle>(a_, scene.a), fill<fcl::Triangle>(b_, scene.b);
    allow_errors(request_, scene);
  }

  void update() override { refit(a_, scene_.a), refit(b_, scene_.b); }

  const std::vector<nearmiss::Pair>& collide(std::size_t sample, std::size_t most) override {
    result_.clear();
    if constexpr (is_one_of<Volume, fcl::OBBd, fcl::OBBRSSd, fcl::kIOSd>) {
      fcl::Transform3d placed = fcl::Transform3d::Identity();
      placed.linear() = rotation(scene_.poses[sample]), placed.translation() = translation(scene_.poses[sample]);
      OrientedNode<Volume> node;
      fcl::detail::initialize(node, a_, fcl::Transform3d::Identity(), b_, placed, fcl::CollisionRequestd(most), result_);
      fcl::detail::collide(&node);
    } else {
      CollisionNode<Volume> node;
      place(node, sample, result_);
      node.request.num_max_contacts = most;
      fcl::detail::collide(&node);
    }
    pairs_.clear();
    for (std::size_t i = 0; i < result_.numContacts(); ++i) {
      const auto& contact = result_.getContact(i);
      pairs_.push_back({static_cast<std::uint32_t>(contact.b1), static_cast<std::uint32_t>(contact.b2)});
    }
    return pairs_;
  }

  Witness distance(std::size_t sample) override {
    fcl::DistanceResultd result;
    if constexpr (is_one_of<Volume, fcl::OBBRSSd, fcl::RSSd, fcl::kIOSd, fcl::AABBd>) {
      DistanceNode<Volume> node;
      place(node, sample, result);
      node.request = request_, node.rel_err = request_.rel_err, node.abs_err = request_.abs_err;
      fcl::detail::distance(&node);
    }
    return witness(result);
  }

 private:
  template <class Node, class Result>
  void place(Node& node, std::size_t sample, Result& result) {
    node.model1 = &a_, node.vertices1 = a_.vertices, node.tri_indices1 = a_.tri_indices;
    node.model2 = &b_, node.vertices2 = b_.vertices, node.tri_indices2 = b_.tri_indices;
    node.R = rotation(scene_.poses[sample]), node.T = translation(scene_.poses[sample]), node.result = &result;
  }

  const nearmiss::Scene& scene_;
  fcl::BVHModel<Volume> a_, b_;
  fcl::DistanceRequestd request_{true};
  fcl::CollisionResultd result_;
  std::vector<nearmiss::Pair> pairs_;
};

std::shared_ptr<Trees> build(const nearmiss::Scene& scene) {
  const std::string volume = volume_of(scene);
  if (volume == "obbrss") return std::make_shared<TreesOf<fcl::OBBRSSd>>(scene);
  if (volume == "rss") return std::make_shared<TreesOf<fcl::RSSd>>(scene);
  if (volume == "kios") return std::make_shared<TreesOf<fcl::kIOSd>>(scene);
  if (volume == "aabb") return std::make_shared<TreesOf<fcl::AABBd>>(scene);
  if (scene.query == "distance") throw nearmiss::Unsupported("FCL has no distance on " + volume + "; use obbrss, rss, kios or aabb");
  if (volume == "kdop16") return std::make_shared<TreesOf<fcl::KDOPd<16>>>(scene);
  if (volume == "kdop18") return std::make_shared<TreesOf<fcl::KDOPd<18>>>(scene);
  if (volume == "kdop24") return std::make_shared<TreesOf<fcl::KDOPd<24>>>(scene);
  return std::make_shared<TreesOf<fcl::OBBd>>(scene);
}

}  // namespace

int main() {
  nearmiss::Plugin plugin("", FCL_VERSION);
  plugin.choice("volume", "auto", "auto,obbrss,obb,rss,kios,aabb,kdop16,kdop18,kdop24", "The bounding volume; auto is obb, or rss for a distance");
  plugin.choice("split", "mean", "mean,median,centre", "Where a node's triangles are parted");
  plugin.number("rel_err", 0, 0, 1, "The relative error that a distance may have").only("distance");
  plugin.number("abs_err", 0, 0, 1e30, "The error that a distance may have, in the mesh's own unit").only("distance");
  answer_with(plugin, build);
  return plugin.serve();
}
