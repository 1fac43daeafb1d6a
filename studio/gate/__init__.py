"""Preflight, decisions, attestation and delivery."""
