version: 2
project_name: webskiff

# The one place that says whose release this is. Outside GitHub Actions it is empty, and the build
# then fetches from nowhere.
env:
  - REPOSITORY={{ envOrDefault "GITHUB_REPOSITORY" "" }}
  - HOMEPAGE=https://{{ with envOrDefault "GITHUB_REPOSITORY" "" }}github.com/{{ . }}{{ else }}webskiff.invalid{{ end }}
  - OWNER={{ envOrDefault "GITHUB_REPOSITORY_OWNER" "" }}

before:
  hooks:
    - scripts/stamp.sh .tools/release {{ .Version }} {{ .Env.REPOSITORY }}

builds:
  - main: ./cmd/webskiff
    env: [CGO_ENABLED=0]
    targets: [darwin_arm64, darwin_amd64, linux_arm64, linux_amd64, windows_amd64]
    flags: [-trimpath]
    # No caller needs HTTP/2, and the binary is smaller without it.
    tags: [nethttpomithttp2]
    ldflags:
      - -s -w -X main.version={{ .Version }} -X github.com/webskiff/webskiff/internal/release.Repository={{ .Env.REPOSITORY }}
    mod_timestamp: "{{ .CommitTimestamp }}"

notarize:
  macos:
    - enabled: '{{ isEnvSet "MACOS_SIGN_P12" }}'
      sign:
        certificate: "{{ .Env.MACOS_SIGN_P12 }}"
        password: "{{ .Env.MACOS_SIGN_PASSWORD }}"
      notarize:
        issuer_id: "{{ .Env.MACOS_NOTARY_ISSUER_ID }}"
        key_id: "{{ .Env.MACOS_NOTARY_KEY_ID }}"
        key: "{{ .Env.MACOS_NOTARY_KEY }}"
        wait: true

archives:
  - name_template: webskiff-{{ .Os }}-{{ .Arch }}
    formats: [tar.gz]
    files: [LICENSE, README.md]

checksum:
  name_template: checksums.txt

snapshot:
  version_template: '{{ envOrDefault "SNAPSHOT_VERSION" "0.0.0" }}'

release:
  prerelease: auto
  github:
    owner: "{{ .Env.OWNER }}"
    name: '{{ base .Env.REPOSITORY }}'
  extra_files:
    - glob: .tools/release/*

homebrew_casks:
  - description: Browser for AI agents that drives the system's own web engine
    homepage: "{{ .Env.HOMEPAGE }}"
    url:
      template: "{{ .Env.HOMEPAGE }}/releases/download/{{ .Tag }}/{{ .ArtifactName }}"
    binaries: [webskiff]
    repository:
      owner: "{{ .Env.OWNER }}"
      name: homebrew-tap
      token: "{{ .Env.HOMEBREW_TAP_TOKEN }}"
    skip_upload: '{{ if isEnvSet "HOMEBREW_TAP_TOKEN" }}auto{{ else }}true{{ end }}'
    # These marks are filled in inside the finished Ruby, so they must not trim the line breaks around them.
    caveats: |-
      `webskiff doctor` checks that a page can be driven.{{ if not (isEnvSet "MACOS_SIGN_P12") }}
      This build is not notarised, so macOS refuses to run it until you allow it:
        xattr -d com.apple.quarantine "$(readlink -f "$(command -v webskiff)")"{{ end }}
