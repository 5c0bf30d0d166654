name: Search for a customer
app: { launch: SampleApp.exe }
covers: [FR-SEARCH-01]
params: { WHO: 田中, PARTIAL: true }
steps:
  - click: { id: tsbSearch }
  - fill: { id: txtSearchCondition, with: "${WHO}" }
  - select: { id: cmbSearchField, option: 名前 }
  - check: { name: 部分一致, to: "${PARTIAL}" }
  - click: { role: Button, name: 検索, in: 顧客検索 }
  - expect: { id: lblCount, text: 1件 }
  - expect: { id: dgvResults, rows: 1, contains: 田中太郎 }
