"""From data to the full SVD

The seven parts of the worksheet, from the mean to σ₁ = √175 and a complete U. The second column is twice the
first, so the rank is 1 and Gram-Schmidt must supply two columns of U.
"""

import exactpca as ep

print(ep.solve("worksheet", "1 2; 3 6; 5 10"))
