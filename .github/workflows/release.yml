name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, name: linux-x86_64 }
          - { os: ubuntu-22.04-arm, name: linux-aarch64 }
          - { os: macos-15-intel, name: macos-x86_64 }
          - { os: macos-latest, name: macos-aarch64 }
          - { os: windows-latest, name: windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup update stable && cargo build --release --locked
      - name: Pack the command
        run: |
          mkdir dist saddle
          cp "target/release/saddle${{ matrix.suffix }}" README.md LICENSE-* saddle
          saddle/saddle examples/army.game
          tar -czf "dist/saddle-${{ matrix.name }}.tar.gz" saddle
      - uses: PyO3/maturin-action@v1
        with:
          args: --manifest-path src/python/Cargo.toml --out dist
          manylinux: auto
      - name: Try the wheel
        run: |
          pip install dist/*.whl
          saddle examples/army.game
          python -c "import saddlepoint; assert saddlepoint.run('1 + 1') == [2]"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist
  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
