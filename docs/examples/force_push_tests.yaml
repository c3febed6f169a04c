rule_id: example.force_push
cases:
  - name: behind a wrapper
    expect: match
    expect_enforcement: true
    events: [{event_type: command.exec, command: "sudo git push -f origin main"}]
  - name: with a lease
    expect: no_match
    events: [{event_type: command.exec, command: "git push --force-with-lease"}]
  - name: only mentioned
    expect: no_match
    events: [{event_type: command.exec, command: "echo git push -f"}]
