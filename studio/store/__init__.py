"""Durable storage: event logs, records and files."""
