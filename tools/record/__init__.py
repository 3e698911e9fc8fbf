"""Records what the real Terraform AWS provider calls, against moto on loopback. Run it with `make record`."""
