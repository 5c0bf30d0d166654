name: Add a customer
app: { launch: SampleApp.exe }
covers: [FR-ADD-01]
steps:
  - menu: [顧客, 新規追加]
  - fill: { id: txtName, with: 架空四郎 }
  - fill: { id: txtPhone, with: 000-0000-0009 }
  - select: { id: cmbCategory, option: 法人 }
  - check: { id: rdoMail }
  - click: { id: btnSave }
  - expect: { id: EditForm, exists: false }
  - expect: { id: lblStatus, text: 全9件 }
  - expect: { id: dgvCustomers, cell: { row: 架空四郎, column: 区分 }, text: 法人 }
