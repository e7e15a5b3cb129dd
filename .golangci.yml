version: "2"

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
  exclusions:
    presets: [std-error-handling]
  settings:
    # Imports run one way; docs/architecture.md draws the layers.
    depguard:
      rules:
        internal:
          list-mode: lax
          files: ["${base-path}/internal/**", "!$test"]
          deny: [{pkg: reefnode}]
          allow: [reefnode/internal]
        site:
          list-mode: lax
          files: ["${base-path}/site/**", "!$test"]
          deny: [{pkg: reefnode}]
          allow: [reefnode/site, reefnode/internal]
        gp:
          list-mode: lax
          files: ["${base-path}/estimator/gp/**", "!$test"]
          deny: [{pkg: reefnode}]
          allow: [reefnode/internal]
        models:
          list-mode: lax
          files: ["${base-path}/models/**", "!$test"]
          deny: [{pkg: reefnode}]
          allow: [reefnode/models, reefnode/site, reefnode/internal]
        estimator:
          list-mode: lax
          files: ["${base-path}/estimator/*.go", "!$test"]
          deny: [{pkg: reefnode}]
          allow: [reefnode/estimator, reefnode/models, reefnode/site, reefnode/internal]
        planner-and-survey:
          list-mode: lax
          files: ["${base-path}/planner/**", "${base-path}/node/survey/**", "!$test"]
          deny: [{pkg: reefnode}]
          allow: [reefnode/estimator, reefnode/models, reefnode/site, reefnode/internal]
        drivers:
          list-mode: lax
          files: ["${base-path}/drivers/**", "!$test"]
          deny: [{pkg: reefnode}]
          allow: [reefnode/drivers, reefnode/site, reefnode/internal]
        loop:
          list-mode: lax
          files: ["${base-path}/node/loop/**", "!$test"]
          deny: [{pkg: reefnode}]
          allow: [reefnode/planner, reefnode/node/survey, reefnode/estimator, reefnode/models, reefnode/site, reefnode/internal]
        link-and-console:
          list-mode: lax
          files: ["${base-path}/node/link/**", "${base-path}/node/console/**", "!$test"]
          deny: [{pkg: reefnode}]
          allow: [reefnode/report/picture, reefnode/node/loop, reefnode/node/survey, reefnode/planner, reefnode/estimator, reefnode/site, reefnode/internal]
        node-and-report:
          list-mode: lax
          files: ["${base-path}/node/*.go", "${base-path}/node/check/**", "${base-path}/node/tablet/**", "${base-path}/report/**", "!$test"]
          deny: [{pkg: reefnode}]
          allow: [reefnode/report, reefnode/node, reefnode/drivers, reefnode/planner, reefnode/estimator, reefnode/models, reefnode/site, reefnode/internal]
        sim:
          list-mode: lax
          files: ["${base-path}/sim/**", "!${base-path}/sim/demo/**", "!${base-path}/sim/faults/**", "!${base-path}/sim/study/**", "!$test"]
          deny: [{pkg: reefnode}]
          allow: [reefnode/sim, reefnode/report, reefnode/node, reefnode/drivers, reefnode/planner, reefnode/estimator, reefnode/models, reefnode/site, reefnode/internal]
        whole-jobs:
          list-mode: lax
          files: ["${base-path}/sim/demo/**", "${base-path}/sim/faults/**", "${base-path}/sim/study/**", "${base-path}/prepare/**", "!$test"]
          deny: [{pkg: reefnode}]
          allow: [reefnode/prepare, reefnode/sim, reefnode/report, reefnode/node, reefnode/drivers, reefnode/planner, reefnode/estimator, reefnode/models, reefnode/site, reefnode/internal]
