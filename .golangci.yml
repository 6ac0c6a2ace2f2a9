version: "2"
linters:
  default: standard
  enable:
    [
      bodyclose,
      depguard,
      errorlint,
      forbidigo,
      lll,
      misspell,
      modernize,
      nolintlint,
      revive,
      unconvert,
      unparam,
      usetesting,
    ]
  settings:
    lll: { line-length: 140 }
    forbidigo:
      analyze-types: true
      forbid:
        - { pattern: ^session\.Session\.Take$, msg: only package turn takes messages to an agent }
        - { pattern: ^(sync\.WaitGroup|time\.AfterFunc)$, msg: package safe has one that survives a panic }
        - { pattern: ^filepath\.EvalSymlinks$, msg: realpath.Of also knows junctions and case }
    # The layers of docs/architecture.md. Each rule denies one layer to all that lie below it.
    depguard:
      rules:
        commands:
          files:
            - "**/internal/**"
            - "!**/internal/{cli,dev,doctor,setup,tour,easeltest}/**"
            - "!$test"
          deny:
            - pkg: github.com/easel/easel/internal/cli
            - pkg: github.com/easel/easel/internal/dev
            - pkg: github.com/easel/easel/internal/doctor
            - pkg: github.com/easel/easel/internal/setup
            - pkg: github.com/easel/easel/internal/tour
        assembly:
          files:
            - "**/internal/**"
            - "!**/internal/{cli,dev,doctor,setup,tour,easeltest,app}/**"
            - "!$test"
          deny:
            - pkg: github.com/easel/easel/internal/app
        fronts:
          files:
            - "**/internal/**"
            - "!**/internal/{cli,dev,doctor,setup,tour,easeltest,app}/**"
            - "!$test"
          deny:
            - pkg: github.com/easel/easel/internal/web
            - pkg: github.com/easel/easel/internal/mcpserver
            - pkg: github.com/easel/easel/internal/chat
            - pkg: github.com/easel/easel/internal/bridge
            - pkg: github.com/easel/easel/internal/planhook
            - pkg: github.com/easel/easel/internal/wrap
        use-cases:
          files:
            - "**/internal/**"
            - "!**/internal/{cli,dev,doctor,setup,tour,easeltest,app,web,mcpserver,chat,bridge,planhook,wrap,page,tools,turn,verdict,overview,mcpapp}/**"
            - "!$test"
          deny:
            - pkg: github.com/easel/easel/internal/page
            - pkg: github.com/easel/easel/internal/tools
            - pkg: github.com/easel/easel/internal/turn
            - pkg: github.com/easel/easel/internal/verdict
            - pkg: github.com/easel/easel/internal/overview
            - pkg: github.com/easel/easel/internal/mcpapp
        services:
          files:
            - "**/internal/{session,extension,surface,canvas,dataset,agents,store,schema,proc,proxy,gist,excerpt,fault,jsonx,safe,logfile,atomicfile,git,patch,anchor,lazy,gateway,browser,realpath,upload,credential,ticket}/**"
            - "!$test"
          deny:
            - pkg: github.com/easel/easel/internal/exthost
            - pkg: github.com/easel/easel/internal/dialog
            - pkg: github.com/easel/easel/internal/tables
            - pkg: github.com/easel/easel/internal/reader
            - pkg: github.com/easel/easel/internal/files
            - pkg: github.com/easel/easel/internal/export
            - pkg: github.com/easel/easel/internal/screenshot
            - pkg: github.com/easel/easel/internal/scrollback
            - pkg: github.com/easel/easel/internal/acp
            - pkg: github.com/easel/easel/internal/watch
            - pkg: github.com/easel/easel/internal/document
            - pkg: github.com/easel/easel/internal/diff
            - pkg: github.com/easel/easel/internal/textfile
            - pkg: github.com/easel/easel/internal/mockup
            - pkg: github.com/easel/easel/internal/frames
            - pkg: github.com/easel/easel/internal/review
        state:
          files:
            - "**/internal/{surface,canvas,dataset,agents,store,schema,proc,proxy,gist,excerpt,fault,jsonx,safe,logfile,atomicfile,git,patch,anchor,lazy,gateway,browser,realpath,upload,credential,ticket}/**"
            - "!$test"
          deny:
            - pkg: github.com/easel/easel/internal/session
            - pkg: github.com/easel/easel/internal/extension
        rules:
          files:
            - "**/internal/{agents,store,schema,proc,proxy,gist,excerpt,fault,jsonx,safe,logfile,atomicfile,git,patch,anchor,lazy,gateway,browser,realpath,upload,credential,ticket}/**"
            - "!$test"
          deny:
            - pkg: github.com/easel/easel/internal/surface
            - pkg: github.com/easel/easel/internal/canvas
            - pkg: github.com/easel/easel/internal/dataset
  exclusions:
    presets: [std-error-handling]
    rules:
      - { linters: [forbidigo], path: _test\.go$|^internal/(safe|easeltest)/ }
      - { linters: [forbidigo], path: ^internal/turn/, text: Take }
      - { linters: [forbidigo], path: ^internal/realpath/, text: EvalSymlinks }
      # Patterns, and text that a model reads, keep their own lines.
      - { linters: [lll], source: 'regexp\.MustCompile|"description":|createCanvas' }
      - { linters: [lll], path: ^internal/(tools/render|turn/instructions)\.go }
formatters:
  enable: [gofmt, goimports]
