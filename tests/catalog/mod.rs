//! What catalog authors use: `catalog diff`, the schema, the table of workloads, and policies as needs.

mod diff;
mod docs;
mod policy_file;
mod upstream;
