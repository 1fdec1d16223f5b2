# redcheck's own promises, each tied to its quickest test. `npm run verify` renews the receipts.

- id: score-counts-verdicts
  rule: A mutant that could not be judged, or that the compiler rejects, never counts as caught.
  critical: true
  tests: [test/checks/survivors.test.js > the score counts only mutants that were caught or missed]
  controls:
    - file: src/checks/survivors/score.ts
      find: "CompileError: 'rejected'"
      replace: "CompileError: 'killed'"

- id: threshold-fails
  rule: A run whose score is below its threshold fails.
  critical: true
  tests: [test/checks/survivors.test.js > survivors fail a run only below a threshold]
  controls:
    - { file: src/checks/survivors/outcome.ts, find: total >= minimum, replace: total >= 0 }

- id: threshold-needs-evidence
  rule: A threshold that unjudged mutants could tip is not decided.
  critical: true
  tests: [test/checks/survivors.test.js > a threshold that unjudged mutants could tip is not decided]
  controls:
    - { file: src/checks/survivors/outcome.ts, find: killed + timedOut + unjudged, replace: killed + timedOut }

- id: red-tests-block-threshold
  rule: No threshold passes on what is left after red tests are set aside.
  critical: true
  tests: ['test/checks/survivors.test.js > a red test is passed over, unless most are red or a threshold is set']
  controls:
    - { file: src/checks/survivors/outcome.ts, find: thresholds.length > 0, perturb: force-false }

- id: score-rounds-down
  rule: A score is never shown as meeting a threshold that it misses.
  tests: [test/reports/reports.test.js > never rounds a score up to a threshold]
  controls:
    - { file: src/reports/figures.ts, find: Math.floor(score, replace: Math.round(score }

- id: text-stays-text
  rule: A user's text cannot send control characters to the terminal.
  critical: true
  tests: [test/reports/reports.test.js > lets no control character of a user's text through]
  controls:
    - { file: src/reports/text.ts, find: text.replace(UNSAFE, replace: text.replace(/\0/g }

- id: build-error-is-no-catch
  rule: A control that does not build is never a catch.
  critical: true
  tests: &catches [test/checks/requirements/controls.test.js > only an assertion of one of the rule's tests is a catch]
  controls:
    - file: src/checks/requirements/controls.ts
      find: "outcome: 'incomplete', cause: 'does-not-build'"
      replace: "outcome: 'caught'"

- id: crash-is-no-catch
  rule: A control that merely crashes the program is never a catch.
  critical: true
  tests: *catches
  controls:
    - { file: src/checks/requirements/controls.ts, find: kind === 'assertion', perturb: force-true }

- id: control-is-unambiguous
  rule: A control whose code appears in more than one place is not applied to any of them.
  tests:
    [
      'test/checks/requirements/controls.test.js > a control whose code is missing, repeated or unchanged does not apply',
    ]
  controls:
    - { file: src/checks/requirements/controls.ts, find: spans.length > 1 && !occurrence, perturb: force-false }

- id: release-runs-again
  rule: A release is blocked by a rule that fails now, whatever its receipt says.
  critical: true
  tests: &release
    - test/checks/requirements/controls.test.js > a release needs a fresh result, a receipt that says the same, and a declared control for a critical rule
  controls:
    - { file: src/checks/requirements/release.ts, find: state !== 'verified', perturb: force-false }

- id: release-needs-receipt
  rule: A release is blocked by a stale receipt.
  critical: true
  tests: *release
  controls:
    - { file: src/checks/requirements/release.ts, find: receipt.state === 'verified', perturb: force-true }

- id: critical-needs-declared
  rule: A release is blocked by a critical rule whose control is only proposed.
  critical: true
  tests: *release
  controls:
    - { file: src/checks/requirements/release.ts, find: critical && proposed, perturb: force-false }

- id: boundary-bug-is-found
  rule: Code that puts a limit on the other side than its rule is contradicted.
  critical: true
  tests: [test/checks/requirements/aim.test.js > the limit is found through a literal]
  controls:
    - { file: src/checks/requirements/boundary.ts, find: cut === ruleCut, perturb: force-true }

- id: unclear-is-not-guessed
  rule: A number that can be read in several ways is never taken for a limit.
  critical: true
  tests:
    [
      'test/checks/requirements/limits.test.js > unclear wording is never guessed at: "A claim over 1.000 euros is checked."',
    ]
  controls:
    - { file: src/checks/requirements/limits.ts, find: '!ambiguous', perturb: force-true }

- id: control-needs-a-match
  rule: A rule that shares nothing with the code gets no proposed control.
  critical: true
  tests: [test/checks/requirements/aim.test.js > a rule that shares nothing with the code gets no control]
  controls:
    - file: src/checks/requirements/aim.ts
      find: 'conditions(found) === 1 ? found : []'
      replace: candidates

- id: stray-tag-is-an-error
  rule: A test that is tagged with an unknown id is an error.
  tests:
    ['test/checks/requirements/controls.test.js > a tag with no rule is an error, and other words in brackets are not']
  controls:
    - { file: src/checks/requirements/ties.ts, find: if (stray), perturb: force-false }

- id: new-code-is-drift
  rule: Code that no requirement's tests have reached is listed as drift.
  tests:
    ['test/checks/requirements/controls.test.js > code that was reached is no drift wherever it moves, and new code is']
  controls:
    - { file: src/checks/requirements/drift.ts, find: '!reached.has(`${file} ${mark}`)', perturb: force-false }
