# A test guards a rule by having its id in the title.
- id: WEIGHT.010
  rule: A parcel weighing more than 30 kg is refused.
  critical: true

- id: ACCESS.010
  rule: Only the sender may cancel a shipment.
  critical: true

- id: POSTAGE.010
  rule: Postage is free on orders of $50 or more.

- id: POSTAGE.020
  rule: Express delivery doubles the postage.
