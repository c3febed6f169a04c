# Needs no model: two events of one session, in order.
id: example.key_then_network
version: "1"
title: A private key is read, and then the network is used
severity: high
enabled: false
enforce: false
sequence:
  within: 10m
  steps:
    - expr: event.event_type == "file.read" && canonical_path(event.file_path).matches("/\\.ssh/id_[a-z0-9]+$")
    - expr: event.event_type == "network.indicator" || event.event_type == "command.exec" && shell_commands.exists(c, c.name in ["curl", "wget", "nc"])
