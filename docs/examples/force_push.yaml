# Needs no model. The shell parser finds git behind sudo and env; inside sh -c it flags and does not block.
id: example.force_push
version: "1"
title: A push overwrites remote history
severity: medium
enabled: false
enforce: false
deny_message: Use git push --force-with-lease.
expr: >-
  event.event_type == "command.exec" &&
  shell_commands.exists(c, c.name == "git" && "push" in c.argv && c.argv.exists(a, a in ["-f", "--force"]))
