//! Bounding volumes: how each is fitted, and how two of them are compared.

mod aabb;

pub use aabb::Aabb;
